//! wasmtime, with no imports and with caps on fuel and memory.

use agentui_core::content::computed::{Computed, NumberType};
use agentui_core::limits::{COMPUTED_FUEL, COMPUTED_MEMORY_BYTES, megabytes};
use agentui_core::read::did_you_mean;
use agentui_core::text::counted;
use wasmtime::{Config, Engine, ExternType, Instance, Module, OptLevel, ResourceLimiter, Store, Trap, Val, ValType};

pub struct Sandbox(Engine);

pub struct Function {
    module: Module,
    name: String,
    pub params: Vec<NumberType>,
}

pub struct FailedRun {
    pub cause: String,
    /// `None` if it came before the first call.
    pub call: Option<usize>,
}

impl Sandbox {
    pub fn new() -> anyhow::Result<Self> {
        let mut config = Config::new();
        // A module runs for less time than optimising it would take.
        config.consume_fuel(true).cranelift_opt_level(OptLevel::None).wasm_backtrace_max_frames(None);
        // The first gives other results on other processors, and not every browser has the rest.
        config.wasm_relaxed_simd(false).wasm_memory64(false).wasm_multi_memory(false);
        config.memory_reservation(COMPUTED_MEMORY_BYTES as u64);
        Ok(Self(Engine::new(&config).map_err(|error| anyhow::anyhow!("cannot start wasmtime: {error:#}"))?))
    }

    pub fn compile(&self, bytes: &[u8]) -> Result<Module, String> {
        Module::new(&self.0, bytes).map_err(|error| format!("the module is not valid: {}", error.root_cause()))
    }
}

impl Function {
    pub fn find(module: Module, block: &Computed) -> Result<Self, String> {
        let name = block.call.clone();
        if let Some(import) = module.imports().next() {
            return Err(format!(
                "the module imports {}.{}, and may import nothing; build it for wasm32-unknown-unknown, without WASI",
                import.module(),
                import.name()
            ));
        }
        let Some(ExternType::Func(signature)) = module.get_export(&name) else {
            let functions = module.exports().filter(|export| export.ty().func().is_some());
            let names: Vec<_> = functions.map(|export| export.name()).collect();
            let advice = if names.is_empty() { "it exports none".to_owned() } else { did_you_mean(&name, names) };
            return Err(format!("the module exports no function \"{name}\"; {advice}"));
        };
        let listed = |types: &mut dyn Iterator<Item = ValType>| {
            types.map(|kind| kind.to_string()).collect::<Vec<_>>().join(", ")
        };
        let written = format!("{name}({}) -> ({})", listed(&mut signature.params()), listed(&mut signature.results()));
        let params: Option<Vec<_>> = signature.params().map(number_type).collect();
        let results: Option<Vec<_>> = signature.results().map(number_type).collect();
        let (Some(params), Some([_])) = (params, results.as_deref()) else {
            return Err(format!("found {written}; expected a function that takes numbers and returns one number"));
        };
        if params.len() != block.args.len() {
            return Err(format!(
                "{written} takes {}, and args has {}",
                counted(params.len(), "number"),
                block.args.len()
            ));
        }
        Ok(Self { module, name, params })
    }

    /// Makes `count` calls in order, in a new instance, as the page does. They share one tank of fuel.
    pub fn run(&self, inputs: &[f64], count: usize) -> Result<Vec<f64>, FailedRun> {
        let starting = |error| FailedRun { cause: cause(&error), call: None };
        let mut store = Store::new(self.module.engine(), MemoryCap::default());
        store.limiter(|cap| cap);
        store.set_fuel(COMPUTED_FUEL).map_err(starting)?;
        let instance = Instance::new(&mut store, &self.module, &[]).map_err(starting)?;
        let function = instance.get_func(&mut store, &self.name).expect("the export was found in the module");
        let call = |index: usize| {
            let numbers = self.params.iter().zip(&inputs[index * self.params.len()..]);
            let arguments: Vec<_> = numbers.map(|(kind, number)| argument(*kind, *number)).collect();
            let mut result = [Val::I32(0)];
            match function.call(&mut store, &arguments, &mut result) {
                Ok(()) => Ok(number(result[0])),
                Err(error) => Err(FailedRun { cause: cause(&error), call: Some(index) }),
            }
        };
        (0..count).map(call).collect()
    }
}

fn number_type(kind: ValType) -> Option<NumberType> {
    match kind {
        ValType::I32 => Some(NumberType::I32),
        ValType::I64 => Some(NumberType::I64),
        ValType::F32 => Some(NumberType::F32),
        ValType::F64 => Some(NumberType::F64),
        ValType::V128 | ValType::Ref(_) => None,
    }
}

/// Integers wrap, as they do in a browser, so that an unsigned parameter gets its upper half.
fn argument(kind: NumberType, number: f64) -> Val {
    match kind {
        NumberType::I32 => (number as i128 as i32).into(),
        NumberType::I64 => (number as i128 as i64).into(),
        NumberType::F32 => (number as f32).into(),
        NumberType::F64 => number.into(),
    }
}

fn number(result: Val) -> f64 {
    let whole = result.i32().map(i64::from).or(result.i64()).map(|whole| whole as f64);
    whole.or(result.f32().map(f64::from)).or(result.f64()).unwrap_or(f64::NAN)
}

fn cause(error: &wasmtime::Error) -> String {
    match error.downcast_ref::<Trap>() {
        Some(Trap::OutOfFuel) => {
            format!(
                "out of fuel after {} million instructions, which may be an endless loop",
                COMPUTED_FUEL / 1_000_000
            )
        }
        Some(Trap::UnreachableCodeReached) => "wasm trap: unreachable, which is how a panic or abort ends".to_owned(),
        Some(trap) => trap.to_string(),
        None => error.root_cause().to_string(),
    }
}

/// Counts memory and tables together. Going past the cap is a trap, so that the module cannot hide it.
#[derive(Default)]
struct MemoryCap {
    used: usize,
}

impl MemoryCap {
    fn grow(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        self.used = self.used.saturating_add(bytes);
        if self.used > COMPUTED_MEMORY_BYTES {
            let (wanted, limit) = (megabytes(self.used), megabytes(COMPUTED_MEMORY_BYTES));
            wasmtime::bail!("out of memory: it asked for {wanted}, and the limit is {limit}");
        }
        Ok(true)
    }
}

impl ResourceLimiter for MemoryCap {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(desired - current)
    }

    fn table_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.grow((desired - current).saturating_mul(size_of::<usize>()))
    }
}
