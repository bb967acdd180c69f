//! The listening socket.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::middleware;
use axum::serve::ListenerExt;
use ostend::{Control, Error, ErrorKind, Result};
use ostend_base::options::{number, text};

use crate::guard::{self, Guard};
use crate::studio::random_word;
use crate::{Studio, routes};

/// How often the server looks whether it should stop.
const POLL: Duration = Duration::from_millis(50);
const SHORTEST_TOKEN: usize = 8;

ostend_base::options! {
    /// Where to listen, and whom to answer.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct ServerOptions {
        /// The port to listen on; 0 takes a free one.
        pub port: u16 = number("N"),
        /// The address to listen on; any but loopback takes a token [default: 127.0.0.1].
        pub host: String = text("ADDRESS"),
        /// The secret that every request must carry [default: none on loopback, else a random one].
        pub token: Option<String> = text("SECRET"),
        /// A further name by which browsers reach this machine.
        pub allowed_hosts: Vec<String> = text("NAME").named("allow_host"),
    }
}

impl Default for ServerOptions {
    fn default() -> Self {
        Self { host: Ipv4Addr::LOCALHOST.to_string(), port: 8642, token: None, allowed_hosts: Vec::new() }
    }
}

/// A socket that is ready to serve a [`Studio`].
pub struct Server {
    listener: TcpListener,
    guard: Guard,
}

impl Server {
    /// Takes the port. Requests wait until [`Self::run`].
    pub fn bind(options: &ServerOptions) -> Result<Self> {
        let ServerOptions { host, port, token, mut allowed_hosts } = options.clone();
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte);
        if token.as_ref().is_some_and(|token| token.len() < SHORTEST_TOKEN || !token.bytes().all(is_plain)) {
            let message = format!("a token takes {SHORTEST_TOKEN} or more letters, digits or marks from `-_.~`");
            return Err(Error::setting(message));
        }
        let listener = TcpListener::bind((host.trim_matches(['[', ']']), port)).map_err(|error| {
            let cause = match error.kind() {
                io::ErrorKind::AddrInUse => format!("port {port} is in use"),
                _ => format!("cannot listen on {host}, port {port}: {error}"),
            };
            Error::new(ErrorKind::Io(error.kind()), format!("{cause}; choose another with --port, or 0 for a free one"))
        })?;
        let address = listener.local_addr()?;
        let token = if token.is_none() && !address.ip().is_loopback() { Some(random_word()?) } else { token };
        allowed_hosts.push(host);
        Ok(Self { listener, guard: Guard { address, names: allowed_hosts, token } })
    }

    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.guard.address
    }

    /// What to open in a browser on this machine, with the token if there is one.
    pub fn url(&self) -> String {
        let mut address = self.address();
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
        }
        let query = self.guard.token.as_ref().map(|token| format!("?token={token}"));
        format!("http://{address}/{}", query.unwrap_or_default())
    }

    /// Answers requests until `control` is cancelled.
    pub fn run(self, studio: Studio, control: &Control) -> Result<()> {
        let guard = middleware::from_fn_with_state(Arc::new(self.guard), guard::admit);
        let app = routes::router(studio.shared.clone()).layer(guard);
        self.listener.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            // Small answers would otherwise wait for an acknowledgement.
            let listener = tokio::net::TcpListener::from_std(self.listener)?.tap_io(|tcp| drop(tcp.set_nodelay(true)));
            tokio::spawn(axum::serve(listener, app).into_future());
            while !control.is_cancelled() {
                tokio::time::sleep(POLL).await;
            }
            Ok(())
        })
    }
}
