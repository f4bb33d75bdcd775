//! Takes one event from its bytes to the bytes of its reply.

use std::io;

use scout_proto::reply::Reply;
use scout_proto::wire::{Request, ToShim};

use crate::handlers::{self, EventContext};
use crate::server::Link;
use crate::state::State;

/// Answers one event.
pub(crate) async fn answer(state: &State, link: &Link, request: &Request<'_>) -> io::Result<()> {
    let event = scout_agents::decode(request.agent, request.event);
    let work = async {
        let cx = EventContext::new(state, link, request, &event).await?;
        let response = handlers::handle(&cx).await;
        io::Result::Ok((cx, response))
    };
    let (cx, response) = tokio::select! {
        biased;
        done = work => done?,
        never = link.keep_alive() => match never {},
    };
    let reply = Reply {
        response,
        for_user: cx.lines_for_user(),
    };
    let answer = cx.adapter().encode(&event, reply);
    let sent = link.send(&ToShim::Answer(answer)).await;
    cx.finish();
    sent
}
