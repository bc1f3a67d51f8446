//! One address at which an app's proxy listens, and the thread that serves it.

use std::net::{IpAddr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::thread::JoinHandle;

use agentui_base::runtime::{block_on, off_thread};
use axum::Router;
use axum::extract::{ConnectInfo, Request, State};
use axum::response::Response;
use axum::serve::ListenerExt;
use tokio::sync::oneshot;

use super::forward::Upstream;
use super::guard::{self, Verdict};
use super::{App, script};
use crate::Hub;

pub struct Door {
    pub address: IpAddr,
    stop: oneshot::Sender<()>,
    thread: JoinHandle<()>,
}

struct Proxy {
    hub: Arc<Hub>,
    app: Arc<App>,
    upstream: Upstream,
}

impl Door {
    pub(super) fn open(hub: &Arc<Hub>, app: &Arc<App>, listener: TcpListener) -> std::io::Result<Self> {
        listener.set_nonblocking(true)?;
        let (address, (stop, stopped)) = (listener.local_addr()?.ip(), oneshot::channel());
        let proxy = Proxy { hub: Arc::clone(hub), app: Arc::clone(app), upstream: Upstream::new(&app.target) };
        let serve = async move {
            let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| drop(stream.set_nodelay(true)));
            let routes = Router::new().fallback(respond).with_state(Arc::new(proxy));
            tokio::select! {
                served = axum::serve(listener, routes.into_make_service_with_connect_info::<SocketAddr>()) => served?,
                _ = stopped => {}
            }
            Ok(())
        };
        let thread = std::thread::Builder::new()
            .spawn(|| block_on(serve).unwrap_or_else(|error| tracing::warn!("an app's proxy failed: {error:#}")))?;
        Ok(Self { address, stop, thread })
    }

    /// Returns once the port is free and every connection through it has ended.
    pub async fn close(self) {
        let Self { stop, thread, .. } = self;
        drop(stop);
        off_thread(move || thread.join().ok()).await;
    }
}

async fn respond(
    State(proxy): State<Arc<Proxy>>,
    ConnectInfo(from): ConnectInfo<SocketAddr>,
    request: Request,
) -> Response {
    let Proxy { hub, app, upstream } = &*proxy;
    match guard::judge(hub, app, from, &request) {
        Verdict::Reply(response) => *response,
        Verdict::Admit(visit) if request.uri().path() == script::PATH => script::serve(hub, &visit.page_origin).await,
        Verdict::Admit(visit) => upstream.forward(app, &visit, request).await,
    }
}
