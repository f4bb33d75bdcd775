//! One HTTP exchange with the service, over a connection that is kept for the next.

use std::error::Error;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

use reqwest::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HeaderMap};
use reqwest::{Client, StatusCode, redirect};
use tokio::sync::OnceCell;

use super::destination::{Destination, Route};
use super::failure::Failure;
use super::key::Key;

/// A real reply is under 1 KB.
const MAX_REPLY_BYTES: usize = 64 << 10;
/// The service's firewall refuses the stock names of HTTP libraries.
const USER_AGENT: &str = concat!("frontier-scout/", env!("CARGO_PKG_VERSION"));

#[derive(Default)]
pub(super) struct Clients {
    loopback_http: OnceCell<Client>,
    loopback_https: OnceCell<Client>,
    remote_https: OnceCell<Client>,
}

pub(super) struct Response {
    pub(super) status: StatusCode,
    pub(super) headers: HeaderMap,
    pub(super) body: Vec<u8>,
}

impl Clients {
    pub(super) async fn post(
        &self,
        to: &Destination,
        key: &Key<'_>,
        body: String,
    ) -> Result<Response, Failure> {
        let request = self
            .client(to.route)
            .await?
            .post(to.url.clone())
            .header(AUTHORIZATION, key.header()?);
        let request = request
            .header(CONTENT_TYPE, "application/json")
            .header(ACCEPT, "application/json")
            .body(body);
        let mut response = request
            .send()
            .await
            .map_err(|error| Failure::Connection(root_cause(&error)))?;
        let (status, headers) = (response.status(), std::mem::take(response.headers_mut()));
        let body = match capped_body(response).await {
            // An error's status says more than any trouble with its body.
            Err(_) if !status.is_success() => Vec::new(),
            body => body?,
        };
        Ok(Response {
            status,
            headers,
            body,
        })
    }

    async fn client(&self, route: Route) -> Result<&Client, Failure> {
        let kept = match route {
            Route::LoopbackHttp => &self.loopback_http,
            Route::LoopbackHttps => &self.loopback_https,
            Route::RemoteHttps => &self.remote_https,
        };
        // Reading the trust store is slow, and must not hold up other calls.
        let build = async || {
            let built = tokio::task::spawn_blocking(move || build(route)).await;
            built
                .map_err(|error| root_cause(&error))?
                .map_err(|error| root_cause(&error))
        };
        kept.get_or_try_init(build)
            .await
            .map_err(Failure::Connection)
    }
}

fn build(route: Route) -> reqwest::Result<Client> {
    #[expect(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but builds far faster than the default"
    )]
    let _already_installed = rustls::crypto::ring::default_provider().install_default();
    let loopback: [SocketAddr; 2] = [
        (Ipv4Addr::LOCALHOST, 0).into(),
        (Ipv6Addr::LOCALHOST, 0).into(),
    ];
    let builder = Client::builder()
        .user_agent(USER_AGENT)
        .redirect(redirect::Policy::none());
    // Neither a proxy nor a resolver may take a loopback request off this machine.
    match route {
        Route::LoopbackHttp => builder
            .no_proxy()
            .resolve_to_addrs("localhost", &loopback)
            .tls_certs_only([]),
        Route::LoopbackHttps => builder.no_proxy().resolve_to_addrs("localhost", &loopback),
        Route::RemoteHttps => builder.https_only(true),
    }
    .build()
}

async fn capped_body(mut response: reqwest::Response) -> Result<Vec<u8>, Failure> {
    let mut body = Vec::new();
    while let Some(chunk) = response
        .chunk()
        .await
        .map_err(|error| Failure::Truncated(root_cause(&error)))?
    {
        if body.len() + chunk.len() > MAX_REPLY_BYTES {
            return Err(Failure::ReplyTooLarge(MAX_REPLY_BYTES));
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| (*error).source())
        .last()
        .unwrap_or(error)
        .to_string()
}
