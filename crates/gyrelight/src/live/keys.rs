//! The keyboard: the command for each key, and the list of keys that the window shows.

use egui::{Event, Key, Modifiers};
use gyrelight_show::live::Aspect;

use super::command::{Choice, Command};

const SKIP_SECONDS: f64 = 5.0;
const DELAY_STEP_MS: i32 = 10;

/// A heading, and under it some keys with what they do.
pub type Group = (&'static str, &'static [(&'static str, &'static str)]);

pub const SCENE: Group = (
    "Scene",
    &[
        ("R", "Re-roll the scene"),
        ("↑ ↓", "Previous or next look"),
        ("1 … 5", "Next surface, flame, wave, warp, palette"),
        ("Shift 1 … 5", "Lock or unlock it"),
        ("L", "Lock or unlock the look"),
        ("V", "Favourite the look"),
        ("X", "Ban the look"),
        ("U", "Undo"),
    ],
);
pub const WINDOW: Group = (
    "Window",
    &[
        ("Tab", "Show or hide the panel"),
        ("F", "Full screen"),
        ("B", "Blackout"),
        ("[ ]", "Less or more delay"),
        ("?", "This list"),
        ("Esc", "Close the list, the panel or full screen"),
        ("Q", "Quit"),
    ],
);
pub const SONG: Group = (
    "Song",
    &[
        ("Space", "Pause or play"),
        ("← →", "Back or on by 5 seconds"),
        ("Home", "Back to the start"),
        ("P N", "Previous or next song"),
        ("S", "Save the playlist"),
        ("E", "Export a video, or cancel"),
    ],
);
pub const BEAT: Group =
    ("Beat", &[("T", "Tap the tempo"), ("Shift T", "Follow the sound's tempo again")]);

/// The command for an input event, if it is one of our keys.
pub fn command(event: &Event) -> Option<Command> {
    match *event {
        // Which key gives these depends on the layout.
        Event::Text(ref text) => match text.as_str() {
            "?" => Some(Command::Help),
            "[" => Some(Command::NudgeDelayMs(-DELAY_STEP_MS)),
            "]" => Some(Command::NudgeDelayMs(DELAY_STEP_MS)),
            _ => None,
        },
        Event::Key { key, physical_key, pressed: true, repeat, modifiers } => {
            let command =
                digit(physical_key.unwrap_or(key), modifiers).or(letter(key, modifiers))?;
            // A held key must not make a toggle flicker.
            (!repeat || matches!(command, Command::Skip(_))).then_some(command)
        }
        _ => None,
    }
}

fn digit(key: Key, modifiers: Modifiers) -> Option<Command> {
    let digits = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5];
    let aspect = Aspect::ALL[1 + digits.iter().position(|&digit| digit == key)?];
    Some(if modifiers.shift {
        Command::Lock(aspect)
    } else {
        Command::Choose(aspect, Choice::Step(1))
    })
}

fn letter(key: Key, modifiers: Modifiers) -> Option<Command> {
    let is_familiar = matches!(key, Key::Z | Key::S | Key::Q);
    if modifiers.alt || modifiers.command && !is_familiar {
        return None;
    }
    Some(match key {
        Key::R => Command::Reroll,
        Key::ArrowUp => Command::Choose(Aspect::Look, Choice::Step(-1)),
        Key::ArrowDown => Command::Choose(Aspect::Look, Choice::Step(1)),
        Key::L => Command::Lock(Aspect::Look),
        Key::V => Command::Favourite(None),
        Key::X => Command::Ban(None),
        Key::U | Key::Z => Command::Undo,
        Key::Tab => Command::Panel,
        Key::F | Key::F11 => Command::Fullscreen,
        Key::B => Command::Blackout(None),
        Key::F1 => Command::Help,
        Key::Escape => Command::Back,
        Key::Q => Command::Quit,
        Key::Space => Command::Pause,
        Key::ArrowLeft => Command::Skip(-SKIP_SECONDS),
        Key::ArrowRight => Command::Skip(SKIP_SECONDS),
        Key::Home => Command::Seek(0.0),
        Key::P => Command::Previous,
        Key::N => Command::Next,
        Key::S => Command::Save,
        Key::E => Command::Export,
        Key::T if modifiers.shift => Command::Untap,
        Key::T => Command::Tap,
        _ => return None,
    })
}
