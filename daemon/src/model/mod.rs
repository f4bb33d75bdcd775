//! The decision model: a second opinion on a shell command, which the policy must opt into.
//!
//! This is only its client. The `questions` go to a `destination` through the `client`, with the
//! `key`, and the `reply` is read. After a `failure`, a `pause` spares later calls the wait. What
//! the answers do to a decision is for `scout_decide` to say.

mod client;
mod destination;
mod failure;
mod key;
mod pause;
mod questions;
mod reply;

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use scout_policy::DecisionModel;
use scout_receipts::{Applied, Consultation};

use self::client::Clients;
use self::destination::Destination;
use self::failure::Failure;
use self::key::Key;
use self::pause::Pause;
use self::reply::Reply;

/// The service takes 32,000 tokens, and a token is at least a byte.
const MAX_COMMAND_BYTES: usize = 30_000;

/// Nothing in here is built until the first inquiry.
#[derive(Default)]
pub(crate) struct Model {
    clients: Clients,
    pauses: RefCell<HashMap<Destination, Pause>>,
}

/// One command to put to the model.
pub(crate) struct Inquiry<'a> {
    pub(crate) settings: &'a DecisionModel,
    pub(crate) command: &'a str,
    /// The values of `key_env` and `TYPESAFE_BASE_URL` in the hook's environment.
    pub(crate) key: Option<String>,
    pub(crate) users_base_url: Option<&'a str>,
}

impl Model {
    /// The model's answers, or why there are none.
    pub(crate) async fn consult(&self, inquiry: Inquiry<'_>) -> Consultation {
        let (settings, started) = (inquiry.settings, Instant::now());
        match self.ask(&inquiry).await {
            Ok(Reply {
                model,
                request_id,
                answers,
            }) => Consultation {
                model,
                request_id,
                latency_ms: u64::try_from(started.elapsed().as_millis())
                    .ok()
                    .map(Into::into),
                answers: Some(answers),
                applied: Applied::Abstained,
                reason: None,
            },
            Err(failure) => Consultation {
                model: settings.model.clone(),
                request_id: None,
                latency_ms: None,
                answers: None,
                applied: Applied::Unavailable,
                reason: Some(failure.to_string()),
            },
        }
    }

    async fn ask(&self, inquiry: &Inquiry<'_>) -> Result<Reply, Failure> {
        let (settings, command) = (inquiry.settings, inquiry.command);
        let key = Key::new(inquiry.key.as_deref())?;
        let destination = Destination::choose(&settings.base_url, inquiry.users_base_url)?;
        if command.len() > MAX_COMMAND_BYTES {
            return Err(Failure::CommandTooLong(MAX_COMMAND_BYTES));
        }
        self.pauses
            .borrow()
            .get(&destination)
            .map_or(Ok(()), |pause| pause.check(Instant::now()))?;

        let exchange = self.clients.post(
            &destination,
            &key,
            questions::body(&settings.model, command),
        );
        let deadline = Duration::try_from_secs_f64(settings.timeout_seconds).unwrap_or_default();
        let response = tokio::time::timeout(deadline, exchange)
            .await
            .unwrap_or(Err(Failure::Timeout(deadline)));
        let reply = response.and_then(|response| reply::read(&response, &settings.model, &key));
        self.pauses
            .borrow_mut()
            .entry(destination)
            .or_default()
            .note(reply.as_ref().err(), Instant::now());
        reply
    }
}
