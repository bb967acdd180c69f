//! Who may talk to the server, and what a browser may do with its answers.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::{Query, Request, State};
use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::http::uri::Authority;
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use subtle::ConstantTimeEq;

use crate::refusal::{Answer, Refusal};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

const HEADERS: [(&str, &str); 5] = [
    ("content-security-policy", POLICY),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub struct Guard {
    pub address: SocketAddr,
    /// The names that the server goes by, besides `localhost`.
    pub names: Vec<String>,
    pub token: Option<String>,
}

#[derive(Deserialize)]
struct Invitation {
    token: String,
}

pub async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.check(&request) {
        Ok(cookie) => (cookie.map(|cookie| [(header::SET_COOKIE, cookie)]), next.run(request).await).into_response(),
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(HeaderName::from_static(name)).or_insert(HeaderValue::from_static(value));
    }
    response
}

impl Guard {
    /// The cookie to set, if the request may pass and brought the token in its address.
    fn check(&self, request: &Request) -> Answer<Option<String>> {
        let headers = request.headers();
        let host = text(headers, header::HOST).unwrap_or_default();
        if !self.is_own(host) {
            let message = "this server does not go by that name; use the address that it printed, or --allow-host";
            return Err(Refusal(StatusCode::FORBIDDEN, message.into()));
        }
        let is_own_origin = |origin: &HeaderValue| {
            let rest = origin.to_str().ok().and_then(|it| it.strip_prefix("http://").or(it.strip_prefix("https://")));
            rest.is_some_and(|rest| rest.eq_ignore_ascii_case(host))
        };
        let reads = [Method::GET, Method::HEAD].contains(request.method());
        if !reads && !headers.get_all(header::ORIGIN).iter().all(is_own_origin) {
            return Err(Refusal(StatusCode::FORBIDDEN, "a page from another origin may change nothing".into()));
        }

        let Some(token) = &self.token else { return Ok(None) };
        let is_token = |given: &str| bool::from(given.as_bytes().ct_eq(token.as_bytes()));
        // Cookies do not tell ports apart, so the name does.
        let start = format!("ostend-{}=", self.address.port());
        if Query::<Invitation>::try_from_uri(request.uri()).is_ok_and(|invitation| is_token(&invitation.token)) {
            return Ok(Some(format!("{start}{token}; Path=/; HttpOnly; SameSite=Strict")));
        }
        let cookies = text(headers, header::COOKIE).unwrap_or_default().split(';');
        let bearer = text(headers, header::AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
        if cookies.filter_map(|cookie| cookie.trim().strip_prefix(&start)).chain(bearer).any(is_token) {
            return Ok(None);
        }
        Err(Refusal(StatusCode::UNAUTHORIZED, "open the address that the server printed, with its token".into()))
    }

    /// Another name for this address may be a web site's, whose pages could then read the answers. The port is not
    /// compared, as a tunnel changes it.
    fn is_own(&self, host: &str) -> bool {
        let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else { return false };
        let (name, bound) = (authority.host(), self.address.ip());
        match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) if address.is_loopback() || address == bound || bound.is_unspecified() => true,
            _ => self.names.iter().map(String::as_str).chain(["localhost"]).any(|own| own.eq_ignore_ascii_case(name)),
        }
    }
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}
