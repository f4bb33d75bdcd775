//! Where the key may go. Any branch can bring a policy, so only the user's own environment can name
//! another host.

use std::net::IpAddr;

use reqwest::Url;
use scout_policy::DecisionModel;

use super::failure::Failure;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Destination {
    pub(super) url: Url,
    pub(super) route: Route,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Route {
    LoopbackHttp,
    LoopbackHttps,
    RemoteHttps,
}

impl Destination {
    pub(super) fn choose(of_policy: &str, of_user: Option<&str>) -> Result<Self, Failure> {
        let of_user = of_user.map(str::trim).filter(|base| !base.is_empty());
        let setting = if of_user.is_some() {
            "TYPESAFE_BASE_URL"
        } else {
            "the policy's `base_url`"
        };
        let refusal = |why| Failure::Destination { setting, why };
        let base = of_user.unwrap_or(of_policy).trim_end_matches('/');
        let url =
            Url::parse(&format!("{base}/v1/systemone")).map_err(|_| refusal("it is not a URL"))?;
        if !url.username().is_empty() || url.password().or(url.query()).or(url.fragment()).is_some()
        {
            return Err(refusal("it may hold no user, password, query or fragment"));
        }
        let is_default_host = Url::parse(&DecisionModel::default().base_url)
            .is_ok_and(|it| it.origin() == url.origin());
        let route = match (url.scheme(), is_loopback(&url)) {
            ("http", true) => Route::LoopbackHttp,
            ("https", true) => Route::LoopbackHttps,
            ("https", false) if of_user.is_some() || is_default_host => Route::RemoteHttps,
            ("https", false) => {
                return Err(refusal(
                    "it is neither the default host nor loopback; to trust it, set \
                    TYPESAFE_BASE_URL",
                ));
            }
            _ => return Err(refusal("it must use https, except on loopback")),
        };
        Ok(Self { url, route })
    }
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    host == "localhost"
        || host
            .trim_matches(['[', ']'])
            .parse::<IpAddr>()
            .is_ok_and(|address| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn route(of_policy: &str, of_user: Option<&str>) -> Option<Route> {
        Destination::choose(of_policy, of_user)
            .ok()
            .map(|destination| destination.route)
    }

    #[test]
    fn a_policy_can_name_only_the_default_host_or_loopback() {
        assert_eq!(
            route("https://API.typesafe.ai:443//", None),
            Some(Route::RemoteHttps)
        );
        assert_eq!(
            route("https://localhost:8443", None),
            Some(Route::LoopbackHttps)
        );
        for base in [
            "http://127.0.0.1:1",
            "http://127.8.9.1",
            "http://[::1]:1",
            "http://LOCALHOST",
        ] {
            assert_eq!(route(base, None), Some(Route::LoopbackHttp), "{base}");
        }
        for base in [
            "https://other.example",
            "http://api.typesafe.ai",
            "https://api.typesafe.ai:8443",
            "https://api.typesafe.ai.other.example",
            "https://api.typesafe.ai@other.example",
            r"https://other.example\@api.typesafe.ai",
            "https://other.example#api.typesafe.ai",
            "http://127.0.0.1.other.example",
            "http://localhost.other.example",
            "http://localhost:1@other.example",
            "http://0.0.0.0",
            "ftp://localhost",
            "localhost:1",
            "",
        ] {
            assert_eq!(route(base, None), None, "{base}");
        }
    }

    #[test]
    fn the_user_can_name_any_https_host() {
        let chosen =
            Destination::choose("http://127.0.0.1", Some(" https://gateway.example/api/ "))
                .unwrap();
        assert_eq!(
            chosen.url.as_str(),
            "https://gateway.example/api/v1/systemone"
        );
        assert_eq!(
            route("http://127.0.0.1", Some("http://gateway.example")),
            None
        );
        assert_eq!(route("https://other.example", Some(" ")), None);
    }
}
