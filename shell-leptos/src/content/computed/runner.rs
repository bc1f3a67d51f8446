//! The worker that runs a block's module, one run at a time. One that hangs is replaced.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use agentui_core::content::computed::Computed;
use agentui_frame::dom::property;
use js_sys::{Array, Float64Array, Promise};
use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, Response, Url, Worker};

/// Far more than the host's fuel allows, so that a busy machine is not taken for a hang.
const PATIENCE_MS: u32 = 2_000;
const STARTING_PATIENCE_MS: u32 = 30_000;

thread_local! {
    /// Kept in memory, so that a worker can be replaced while the hub is away.
    static SCRIPT: String = {
        let options = BlobPropertyBag::new();
        options.set_type("text/javascript");
        Blob::new_with_str_sequence_and_options(&Array::of1(&include_str!("worker.js").into()), &options)
            .and_then(|blob| Url::create_object_url_with_blob(&blob))
            .unwrap_or_default()
    };
}

pub struct FailedRun {
    pub cause: String,
    /// Which call it came from, if that is known.
    pub call: Option<usize>,
}

pub struct Finished {
    pub results: Vec<f64>,
    /// Set when the host's limits may stop the same run.
    pub warning: Option<String>,
}

pub struct Runner {
    address: String,
    module: RefCell<Option<JsValue>>,
    worker: RefCell<Option<Worker>>,
    is_stopped: Cell<bool>,
}

impl Runner {
    pub fn new(address: String) -> Rc<Self> {
        Rc::new(Self { address, module: RefCell::default(), worker: RefCell::default(), is_stopped: Cell::new(false) })
    }

    pub fn stop(&self) {
        self.is_stopped.set(true);
        self.discard_worker();
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.get()
    }

    /// False if the module cannot be had just now.
    pub async fn load(&self) -> bool {
        if self.module.borrow().is_none() {
            let fetch = async {
                let response: Response = JsFuture::from(window().fetch_with_str(&self.address)).await.ok()?.into();
                JsFuture::from(response.array_buffer().ok().filter(|_| response.ok())?).await.ok()
            };
            self.module.replace(fetch.await);
        }
        self.module.borrow().is_some()
    }

    pub async fn run(&self, block: &Computed, inputs: &[f64], count: usize) -> Result<Finished, FailedRun> {
        if self.worker.borrow().is_none() && !self.is_stopped() {
            self.worker.replace(SCRIPT.with(|script| Worker::new(script).ok()));
            let module = self.module.borrow().clone().unwrap_or_default();
            self.exchange(&module, STARTING_PATIENCE_MS).await.inspect_err(|_| self.discard_worker())?;
        }
        let params: Array = block.params.iter().map(|kind| JsValue::from(kind.name())).collect();
        let run = Array::of4(&block.call.as_str().into(), &params, &Float64Array::from(inputs), &count.into());
        let reply = self.exchange(&run, PATIENCE_MS).await?;
        let [milliseconds, bytes] =
            ["milliseconds", "bytes"].map(|name| property(&reply, name).as_f64().unwrap_or(0.0));
        let results = property(&reply, "results").unchecked_into::<Float64Array>().to_vec();
        Ok(Finished { results, warning: Computed::warning(count, milliseconds, bytes) })
    }

    async fn exchange(&self, message: &JsValue, patience_ms: u32) -> Result<JsValue, FailedRun> {
        let mut timer = 0;
        let reply = Promise::new(&mut |settle, _| {
            if let Some(worker) = &*self.worker.borrow() {
                worker.set_onmessage(Some(&settle));
                worker.post_message(message).ok();
            }
            timer = window()
                .set_timeout_with_callback_and_timeout_and_arguments_0(&settle, patience_ms as i32)
                .unwrap_or(0);
        });
        let reply = property(&JsFuture::from(reply).await.unwrap_or_default(), "data");
        window().clear_timeout_with_handle(timer);
        if reply.is_undefined() {
            self.discard_worker();
            return Err(FailedRun { cause: format!("stopped after {} seconds", patience_ms / 1_000), call: None });
        }
        match property(&reply, "fault").as_string() {
            Some(cause) => {
                Err(FailedRun { cause, call: property(&reply, "index").as_f64().map(|index| index as usize) })
            }
            None => Ok(reply),
        }
    }

    fn discard_worker(&self) {
        if let Some(worker) = self.worker.take() {
            worker.terminate();
        }
    }
}
