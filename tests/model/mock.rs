//! A scripted stand-in for the service, on loopback.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};

#[derive(Clone, Default)]
pub(crate) enum Script {
    Send(String),
    SendAndClose(String),
    /// A byte at a time, each well within any timeout on a single read.
    Drip(String),
    /// Answers only once the script has been changed.
    #[default]
    Hold,
}

#[derive(Clone)]
pub(crate) struct Request {
    /// In lower case.
    pub(crate) head: String,
    pub(crate) body: Value,
}

#[derive(Default)]
struct Shared {
    script: Mutex<Script>,
    requests: Mutex<Vec<Request>>,
    connections: AtomicUsize,
}

pub(crate) struct Mock {
    pub(crate) url: String,
    shared: Arc<Shared>,
}

pub(crate) fn answers(
    effect: &str,
    confidence: f64,
    [destructive, secret, privilege]: [f64; 3],
) -> Value {
    let noul = |probability| json!({"type": "noul", "noul": probability});
    let effect = json!({"type": "choice", "choice": effect, "confidence": confidence, "probabilities": {effect: 1}});
    json!({
        "model": "jev-1.13.0",
        "answers": {"effect": effect, "destructive": noul(destructive), "secret_exposure": noul(secret), "privilege": noul(privilege)},
        "usage": {"input_tokens": 1, "output_tokens": 1},
    })
}

pub(crate) fn harmless() -> Value {
    answers("read_only", 0.99, [0.01; 3])
}

/// Each of `headers` ends in CRLF.
pub(crate) fn response(status: u16, headers: &str, body: &str) -> String {
    format!(
        "HTTP/1.1 {status} X\r\n{headers}content-length: {}\r\n\r\n{body}",
        body.len()
    )
}

impl Mock {
    pub(crate) fn start() -> Self {
        Self::listen(None)
    }

    /// Also gives the certificate of the authority that vouches for it as `name`.
    #[cfg_attr(
        not(target_os = "linux"),
        expect(dead_code, reason = "only Linux takes its trust store from a file")
    )]
    pub(crate) fn start_tls(name: &str) -> (Self, String) {
        let mut authority = rcgen::CertificateParams::default();
        authority.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
        authority
            .distinguished_name
            .push(rcgen::DnType::CommonName, "test authority");
        let authority =
            rcgen::CertifiedIssuer::self_signed(authority, rcgen::KeyPair::generate().unwrap())
                .unwrap();
        let key = rcgen::KeyPair::generate().unwrap();
        let certificate = rcgen::CertificateParams::new([name.to_owned()])
            .unwrap()
            .signed_by(&key, &authority)
            .unwrap();
        let key = PrivateKeyDer::try_from(key.serialize_der()).unwrap();
        #[expect(deprecated, reason = "it is the provider that the daemon uses")]
        let provider = rustls::crypto::ring::default_provider();
        let config = ServerConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions();
        let config = config
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![certificate.into()], key);
        (
            Self::listen(Some(Arc::new(config.unwrap()))),
            authority.pem(),
        )
    }

    fn listen(tls: Option<Arc<ServerConfig>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = if tls.is_some() {
            "https://localhost"
        } else {
            "http://127.0.0.1"
        };
        let mock = Self {
            url: format!("{origin}:{}", listener.local_addr().unwrap().port()),
            shared: Arc::default(),
        };
        mock.answer(&harmless());
        let shared = mock.shared.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                shared.connections.fetch_add(1, Ordering::SeqCst);
                let (shared, tls) = (shared.clone(), tls.clone());
                thread::spawn(move || match tls {
                    Some(config) => shared.serve(StreamOwned::new(
                        ServerConnection::new(config).unwrap(),
                        stream,
                    )),
                    None => shared.serve(stream),
                });
            }
        });
        mock
    }

    pub(crate) fn follow(&self, script: Script) {
        *self.shared.script.lock().unwrap() = script;
    }

    pub(crate) fn answer(&self, body: &Value) {
        self.follow(Script::Send(response(
            200,
            "x-typesafe-request-id: req_1\r\n",
            &body.to_string(),
        )));
    }

    pub(crate) fn requests(&self) -> Vec<Request> {
        self.shared.requests.lock().unwrap().clone()
    }

    pub(crate) fn connections(&self) -> usize {
        self.shared.connections.load(Ordering::SeqCst)
    }
}

impl Shared {
    fn serve(&self, stream: impl Read + Write) -> io::Result<()> {
        let mut stream = BufReader::new(stream);
        loop {
            let request = read_request(&mut stream)?;
            let mut script = self.script.lock().unwrap().clone();
            self.requests.lock().unwrap().push(request);
            while let Script::Hold = script {
                thread::sleep(Duration::from_millis(20));
                script = self.script.lock().unwrap().clone();
            }
            match script {
                Script::SendAndClose(text) => return stream.get_mut().write_all(text.as_bytes()),
                Script::Send(text) => stream.get_mut().write_all(text.as_bytes())?,
                Script::Drip(text) => text.bytes().try_for_each(|byte| {
                    thread::sleep(Duration::from_millis(20));
                    stream.get_mut().write_all(&[byte])
                })?,
                Script::Hold => {}
            }
        }
    }
}

fn read_request(stream: &mut impl BufRead) -> io::Result<Request> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        if stream.read_line(&mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let head = head.to_lowercase();
    let length = head
        .lines()
        .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or_default()];
    stream.read_exact(&mut body)?;
    Ok(Request {
        head,
        body: serde_json::from_slice(&body)?,
    })
}
