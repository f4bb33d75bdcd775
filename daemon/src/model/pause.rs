//! Leaves a failing service alone for a while, so that an outage does not cost every call its
//! timeout.

use std::time::{Duration, Instant};

use super::failure::Failure;

const FAILURES_BEFORE_PAUSE: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_secs(30);
/// Also bounds `Retry-After`, so that one reply cannot switch the model off for good.
const LONGEST_PAUSE: Duration = Duration::from_secs(600);

#[derive(Default)]
pub(super) struct Pause {
    failures_in_a_row: u32,
    /// When the pause ends, and the failure that began it.
    current: Option<(Instant, String)>,
}

impl Pause {
    pub(super) fn check(&self, now: Instant) -> Result<(), Failure> {
        match &self.current {
            Some((end, cause)) if now < *end => Err(Failure::Paused {
                seconds: (*end - now).as_secs_f64().ceil() as u64,
                cause: cause.clone(),
            }),
            _ => Ok(()),
        }
    }

    /// Notes how an exchange ended. One that was under way when a pause began changes nothing.
    pub(super) fn note(&mut self, failure: Option<&Failure>, now: Instant) {
        if self.check(now).is_err() {
            return;
        }
        let Some(failure) = failure.filter(|failure| failure.is_outage()) else {
            return *self = Self::default();
        };
        self.failures_in_a_row = self.failures_in_a_row.saturating_add(1);
        let doublings = self.failures_in_a_row.checked_sub(FAILURES_BEFORE_PAUSE);
        let length = match failure {
            Failure::Status {
                retry_after: Some(asked),
                ..
            } if !asked.is_zero() => Some(*asked),
            _ => doublings
                .map(|doublings| FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(doublings))),
        };
        self.current = length.map(|length| (now + length.min(LONGEST_PAUSE), failure.to_string()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_double_up_to_a_bound_and_one_answer_ends_them() {
        let (mut pause, mut now) = (Pause::default(), Instant::now());
        let mut length_after = |failure: Option<&Failure>| {
            now += LONGEST_PAUSE;
            pause.note(failure, now);
            pause
                .current
                .as_ref()
                .map_or(0, |(end, _)| (*end - now).as_secs())
        };
        let timeout = Failure::Timeout(Duration::ZERO);
        assert_eq!(
            [(); 9].map(|()| length_after(Some(&timeout))),
            [0, 0, 30, 60, 120, 240, 480, 600, 600]
        );
        assert_eq!([None, Some(&timeout)].map(&mut length_after), [0, 0]);
        let for_ever = Failure::Status {
            status: 429,
            detail: String::new(),
            retry_after: Some(Duration::MAX),
        };
        assert_eq!(length_after(Some(&for_ever)), 600);
    }
}
