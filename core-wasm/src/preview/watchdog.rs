//! Notices a frame that never loads, or that stops answering.

/// Counts pings and not seconds, so that a sleeping laptop or a throttled tab raises no alarm.
#[derive(Debug, Default)]
pub struct Watchdog {
    has_heard: bool,
    unanswered: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Alarm {
    NeverLoaded,
    Hung,
}

impl Watchdog {
    pub const PING_INTERVAL_MS: u32 = 1000;
    pub const PINGS_UNTIL_HUNG: u32 = 8;
    const PINGS_TO_LOAD: u32 = 15;

    pub fn hear(&mut self) {
        *self = Self { has_heard: true, unanswered: 0 };
    }

    /// Call with each ping. One silence raises one alarm.
    pub fn ping(&mut self) -> Option<Alarm> {
        let (patience, alarm) = if self.has_heard {
            (Self::PINGS_UNTIL_HUNG, Alarm::Hung)
        } else {
            (Self::PINGS_TO_LOAD, Alarm::NeverLoaded)
        };
        self.unanswered = self.unanswered.saturating_add(1);
        (self.unanswered == patience + 1).then_some(alarm)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_silence_raises_one_alarm_and_an_answer_starts_the_count_again() {
        let mut watchdog = Watchdog::default();
        let alarms = |watchdog: &mut Watchdog, pings| (0..pings).filter_map(|_| watchdog.ping()).collect::<Vec<_>>();
        assert_eq!(alarms(&mut watchdog, 100), [Alarm::NeverLoaded]);
        for _ in 0..3 {
            watchdog.hear();
            assert_eq!(alarms(&mut watchdog, Watchdog::PINGS_UNTIL_HUNG), []);
        }
        assert_eq!(alarms(&mut watchdog, 100), [Alarm::Hung]);
    }
}
