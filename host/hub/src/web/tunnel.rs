//! The listeners behind a tunnel or a reverse proxy. Its connections come from loopback, and are trusted with nothing.

use std::io::{self, Cursor};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use agentui_conversation::config::away::Public;
use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn};
use axum::serve::Listener;
use tokio::io::{AsyncReadExt, Chain, Join};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::access::{Address, Tunnelled};
use super::{app_of, frame_routes, listen, shell};
use crate::Hub;
use crate::ports::Ports;

const LONGEST_HEAD: usize = 64 * 1024;
const TIME_FOR_HEAD: Duration = Duration::from_secs(30);

pub async fn serve(hub: &Arc<Hub>, ports: Ports, public: &Public) -> anyhow::Result<()> {
    let origin = |listener, routes, offset| {
        let listener = Mending { listener, opening: JoinSet::new() };
        listen(listener, mark(app_of(hub, routes), Address::of(public, offset)))
    };
    tokio::try_join!(origin(ports.shell, shell::routes(hub), 0), origin(ports.frame, frame_routes(hub), 1))?;
    Ok(())
}

fn mark(app: Router, address: Address) -> Router {
    app.layer(from_fn(move |mut request: Request, next: Next| {
        request.extensions_mut().insert(Tunnelled(address.clone()));
        async move {
            let mut response = next.run(request).await;
            // Only a connection's first request is mended, and no connection should outlive the listener.
            if response.status() != StatusCode::SWITCHING_PROTOCOLS {
                response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
            }
            response
        }
    }))
}

/// A connection whose first bytes have been read already.
type Opened = Join<Chain<Cursor<Vec<u8>>, OwnedReadHalf>, OwnedWriteHalf>;

/// Reads the head of each connection's request before the server does, and puts it through [`mend`].
struct Mending {
    listener: TcpListener,
    opening: JoinSet<Option<(Opened, SocketAddr)>>,
}

impl Listener for Mending {
    type Io = Opened;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Opened, SocketAddr) {
        loop {
            tokio::select! {
                (stream, from) = Listener::accept(&mut self.listener) => {
                    self.opening.spawn(async move { Some((timeout(TIME_FOR_HEAD, open(stream)).await.ok()?.ok()?, from)) });
                }
                Some(opened) = self.opening.join_next() => {
                    if let Ok(Some(opened)) = opened {
                        return opened;
                    }
                }
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }
}

async fn open(mut stream: TcpStream) -> io::Result<Opened> {
    stream.set_nodelay(true)?;
    let mut read = Vec::with_capacity(4096);
    while stream.read_buf(&mut read).await? > 0 && read.len() < LONGEST_HEAD {
        if let Some(end) = read.windows(4).position(|bytes| bytes == b"\r\n\r\n") {
            if let Some(head) = str::from_utf8(&read[..end]).ok().and_then(mend) {
                read.splice(..end, head.into_bytes());
            }
            break;
        }
    }
    let (reader, writer) = stream.into_split();
    Ok(tokio::io::join(Cursor::new(read).chain(reader), writer))
}

/// Unless it is told otherwise, nginx strips `Upgrade` from a request for a WebSocket, and may send it as HTTP/1.0. It
/// does carry the socket if the answer is 101, so this puts back what it took. `None` for any other request.
fn mend(head: &str) -> Option<String> {
    let (first, fields) = head.split_once("\r\n")?;
    let is = |field: &str, name: &str| field.split_once(':').is_some_and(|(found, _)| found.eq_ignore_ascii_case(name));
    let has = |name| fields.split("\r\n").any(|field| is(field, name));
    let target =
        first.strip_prefix("GET ")?.split(' ').next().filter(|_| has("sec-websocket-key") && !has("upgrade"))?;
    let kept: Vec<_> = fields.split("\r\n").filter(|field| !is(field, "connection")).collect();
    Some(format!("GET {target} HTTP/1.1\r\n{}\r\nConnection: upgrade\r\nUpgrade: websocket", kept.join("\r\n")))
}
