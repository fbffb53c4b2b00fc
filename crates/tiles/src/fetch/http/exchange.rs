//! One request and its reply. It runs on a thread of its own, so that whoever waits for it can stop waiting.

use std::io::{self, ErrorKind, Read};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use ureq::http::Response;
use ureq::{Agent, Body, ResponseExt, Timeout};

use super::{Request, headers};
use crate::TileError;
use crate::decode::read_bounded;
use crate::error::Within;
use crate::fetch::Reply;

/// A reply earns time as it arrives. One that is slower than this is a trickle, and runs out.
const MIN_BYTES_PER_SECOND: u64 = 2048;
/// What people leave in addresses, and a request may not hold. All that is not ASCII is escaped too.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`').add(b'^');

/// The reply, unless the server has nothing, and how long it may be kept, if the server says.
pub(super) type Answer = (Option<Reply>, Option<Duration>);

pub(super) struct Failure {
    pub cause: String,
    pub trouble: Trouble,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trouble {
    /// Another attempt would end the same way.
    Lasting,
    /// There was no connection.
    Unreachable,
    Passing,
    /// The server asks for this long a wait.
    Busy(Duration),
}

impl Trouble {
    fn because(self, cause: impl ToString) -> Failure {
        Failure { cause: cause.to_string(), trouble: self }
    }
}

pub(super) fn agent(timeout: Duration) -> Agent {
    Agent::config_builder()
        .http_status_as_error(false)
        // These two run out first, which tells a server that is not there from one that is silent.
        .timeout_resolve(Some(timeout * 2 / 3))
        .timeout_connect(Some(timeout * 2 / 3))
        .timeout_send_request(Some(timeout))
        .timeout_recv_response(Some(timeout))
        .timeout_per_read(Some(timeout))
        .user_agent(concat!("gyrelight/", env!("CARGO_PKG_VERSION")))
        .max_idle_connections_per_host(10)
        .build()
        .new_agent()
}

/// Dropping it ends the download.
pub(super) struct Exchange {
    outcome: Receiver<Result<Answer, Failure>>,
    received_bytes: Arc<AtomicU64>,
    started: Instant,
    timeout: Duration,
}

impl Exchange {
    pub fn start(
        agent: &Agent,
        request: &Request<'_>,
        timeout: Duration,
    ) -> Result<Self, TileError> {
        let url = utf8_percent_encode(request.url, ESCAPED).to_string();
        let mut call = agent.get(&url);
        if let Some(range) = request.range {
            let last = range.offset.saturating_add(range.length.saturating_sub(1));
            // Ranges count the bytes as sent, so the server must not compress them.
            call = call.header("Accept-Encoding", "identity");
            call = call.header("Range", format!("bytes={}-{last}", range.offset));
        }
        let (received_bytes, (sender, outcome)) = (Arc::default(), mpsc::channel());
        let edition = request.range.and_then(|range| range.edition);
        let reader = Reader {
            url,
            offset: request.range.map(|range| range.offset),
            may_be_absent: edition.is_none(),
            etag: edition.and_then(|edition| edition.etag.clone()),
            limit_bytes: request.limit_bytes,
            received_bytes: Arc::downgrade(&received_bytes),
            timeout,
        };
        let run = move || {
            let response = call.call().map_err(|error| explain(error, timeout));
            sender.send(response.and_then(|response| reader.read(response))).ok();
        };
        std::thread::Builder::new().spawn(run).within("cannot start a download")?;
        Ok(Self { outcome, received_bytes, started: Instant::now(), timeout })
    }

    /// Gives `None` if it is still under way after `patience`.
    pub fn wait(&self, patience: Duration) -> Option<Result<Answer, Failure>> {
        let outcome = self.outcome.recv_timeout(patience);
        let (bytes, elapsed) =
            (self.received_bytes.load(Ordering::Relaxed), self.started.elapsed());
        let earned = Duration::from_secs(bytes / MIN_BYTES_PER_SECOND);
        Some(match outcome {
            Ok(outcome) => outcome,
            Err(RecvTimeoutError::Timeout) if elapsed < self.timeout + earned => return None,
            Err(RecvTimeoutError::Timeout) if bytes == 0 => Err(silence(self.timeout)),
            Err(RecvTimeoutError::Timeout) => Err(Trouble::Passing
                .because(format_args!("the server sent only {bytes} bytes in {elapsed:.0?}"))),
            Err(RecvTimeoutError::Disconnected) => {
                Err(Trouble::Lasting.because("the server's reply could not be read"))
            }
        })
    }
}

/// What the reply must be.
struct Reader {
    url: String,
    /// Of the range that was asked for, which is `limit_bytes` long.
    offset: Option<u64>,
    may_be_absent: bool,
    /// The one that the archive had when it was opened.
    etag: Option<String>,
    limit_bytes: u64,
    received_bytes: Weak<AtomicU64>,
    timeout: Duration,
}

impl Reader {
    fn read(self, response: Response<Body>) -> Result<Answer, Failure> {
        let moved_to = (*response.get_uri() != *self.url).then(|| response.get_uri().to_string());
        let (head, body) = response.into_parts();
        let lifetime = headers::lifetime(&head.headers);
        let answered = format!("the server answered {}", head.status);
        let lasting = |cause: &str| Err(Trouble::Lasting.because(cause));
        match (head.status.as_u16(), headers::retry_after(&head.headers)) {
            (200 | 206, _) => {}
            (204 | 404 | 410, _) if self.may_be_absent => return Ok((None, lifetime)),
            (401 | 403, _) => return lasting(&format!("{answered}; check the address's key")),
            (416, _) => return lasting("the archive is cut short"),
            (429, wait) | (503, wait @ Some(_)) => {
                return Err(Trouble::Busy(wait.unwrap_or_default()).because(answered));
            }
            (408 | 500..=599, _) => return Err(Trouble::Passing.because(answered)),
            _ => return lasting(&answered),
        }
        let sent = headers::content_range(&head.headers);
        let is_as_asked = self.offset.is_none_or(|offset| match &sent {
            Some(sent) => *sent.start() == offset,
            // A server may send all of a file that is shorter than the range.
            None => offset == 0 && body.content_length().is_some_and(|it| it <= self.limit_bytes),
        });
        if !is_as_asked {
            return lasting(
                "the server ignores range requests; download the archive and open the file",
            );
        }
        let etag = headers::text(&head.headers, "ETag").map(str::to_owned);
        if self.etag.is_some() && etag.is_some() && self.etag != etag {
            return lasting("the archive changed on the server; run again");
        }
        let length = body.content_length();
        let body = Counted { body: body.into_reader(), bytes: self.received_bytes };
        let bytes = read_bounded(body, length, self.limit_bytes)
            .map_err(|error| explain(error.into(), self.timeout))?;
        // A reply with no length of its own ends wherever the connection does.
        if sent.is_some_and(|sent| sent.start().saturating_add(bytes.len() as u64) <= *sent.end()) {
            return Err(explain(io::Error::from(ErrorKind::UnexpectedEof).into(), self.timeout));
        }
        Ok((Some(Reply { bytes, etag, moved_to }), lifetime))
    }
}

struct Counted<R> {
    body: R,
    bytes: Weak<AtomicU64>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.body.read(buffer)?;
        let bytes = self.bytes.upgrade().ok_or(ErrorKind::ConnectionAborted)?;
        bytes.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

fn silence(timeout: Duration) -> Failure {
    Trouble::Passing.because(format_args!("the server did not answer within {timeout:?}"))
}

/// Some of ureq's messages quote the address, key and all, so only those that cannot are passed on.
fn explain(error: ureq::Error, timeout: Duration) -> Failure {
    use ureq::Error;
    match error {
        Error::Timeout(Timeout::Resolve | Timeout::Connect) | Error::ConnectionFailed => {
            Trouble::Unreachable.because("the server cannot be reached")
        }
        Error::Timeout(_) => silence(timeout),
        Error::Io(error) => match error.kind() {
            ErrorKind::FileTooLarge => Trouble::Lasting.because(error),
            ErrorKind::UnexpectedEof
            | ErrorKind::ConnectionReset
            | ErrorKind::ConnectionAborted
            | ErrorKind::BrokenPipe => Trouble::Passing.because("the reply was cut short"),
            _ => Trouble::Unreachable.because(format_args!("the connection failed: {error}")),
        },
        Error::BodyStalled | Error::Decompress(..) => Trouble::Passing.because(error),
        Error::Protocol(_) => Trouble::Passing.because("the server's reply is not valid HTTP"),
        Error::BadUri(_) | Error::Http(_) | Error::RequireHttpsOnly(_) => Trouble::Lasting
            .because("it is not a valid web address, or redirects to one that is not"),
        _ => Trouble::Lasting.because(error),
    }
}
