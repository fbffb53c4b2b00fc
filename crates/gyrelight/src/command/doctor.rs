//! `doctor`: tries each thing that a render needs.

use anyhow::{Result, ensure};
use gyrelight_gpu::Gpu;
use gyrelight_media::{Cache, Cancel, Encoding, ffmpeg_version};

use crate::console;

pub fn run(cancel: &Cancel) -> Result<()> {
    let mut faults = 0;
    let mut report = |name: &str, finding: Result<String>| {
        cancel.check()?;
        faults += u32::from(finding.is_err());
        let finding = finding.unwrap_or_else(|fault| format!("FAULT: {fault:#}"));
        anyhow::Ok(console::result(format_args!("{name:10}{finding}"))?)
    };
    report("gyrelight", Ok(env!("CARGO_PKG_VERSION").into()))?;
    report("adapter", adapter())?;
    let version = ffmpeg_version();
    let has_ffmpeg = version.is_ok();
    report("ffmpeg", version.map_err(Into::into))?;
    if has_ffmpeg {
        report("encoders", encoders(cancel))?;
    }
    report("cache", Ok(cache()))?;
    ensure!(faults == 0, "videos cannot be rendered until each fault above is mended");
    Ok(())
}

fn adapter() -> Result<String> {
    let info = Gpu::headless()?.adapter_info();
    let is_software = info.device_type == wgpu::DeviceType::Cpu;
    let kind =
        if is_software { "software, so far slower than a graphics card" } else { "hardware" };
    Ok(format!("{} on {:?}; {kind}", info.name, info.backend))
}

fn encoders(cancel: &Cancel) -> Result<String> {
    let starts = |name: &&str| {
        Encoding { encoder: (*name).into(), ..Encoding::default() }.try_out(cancel).is_ok()
    };
    let working: Vec<_> = Encoding::KNOWN.into_iter().filter(starts).collect();
    ensure!(
        !working.is_empty(),
        "this ffmpeg has no H.264 encoder that starts; install one built with libx264"
    );
    Ok(working.join(", "))
}

fn cache() -> String {
    let cache = Cache::user();
    match cache.put(b"doctor", b"") {
        Ok(()) => {
            let all = [&cache, &Cache::sounds(), &Cache::segments()].map(|it| it.limit_bytes);
            let limit_bytes = all.iter().sum::<u64>();
            #[cfg(feature = "map")]
            let limit_bytes = limit_bytes + gyrelight_tiles::Network::default().cache_limit_bytes;
            format!("{}, up to {} MiB", cache.folder.display(), limit_bytes >> 20)
        }
        Err(cause) => format!(
            "{} cannot be written ({cause}), so songs are analysed each time",
            cache.folder.display()
        ),
    }
}
