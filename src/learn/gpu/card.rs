//! The card, and the kernels that are compiled for it at run time.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Write;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use cudarc::driver::sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
use cudarc::driver::{self, CudaContext, CudaModule, CudaStream, LaunchConfig};
use cudarc::nvrtc::{self, CompileError, CompileOptions};

use crate::eval::network::format::{BUCKETS, HIDDEN_ONE, INPUTS, MOTIF_VALUES, OUTPUT_ONE};
use crate::eval::network::{SCALE, motifs};

/// The threads of a warp.
pub const LANES: usize = 32;
pub const BLOCK_THREADS: usize = 4 * LANES;
/// Each half of a warp reads a row in whole turns, of eight units a lane.
pub const CARD_WIDTH_STEP: usize = 128;

pub struct Card {
    pub stream: Arc<CudaStream>,
    pub processors: usize,
    /// By their source, so that each is compiled once.
    modules: RefCell<HashMap<String, Arc<CudaModule>>>,
}

impl Card {
    pub fn open() -> Result<Self> {
        // SAFETY: these only load NVIDIA's libraries, whose start-up code is trusted.
        let [has_driver, has_compiler] = unsafe { [driver::sys::is_culib_present(), nvrtc::sys::is_culib_present()] };
        ensure!(has_driver, "--gpu needs an NVIDIA card, and its driver was not found");
        ensure!(has_compiler, "--gpu needs NVRTC, from CUDA 12.1 or later, on the library path");
        let context = CudaContext::new(0).context("opening the card")?;
        Ok(Self {
            processors: context.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as usize,
            stream: context.default_stream(),
            modules: RefCell::default(),
        })
    }

    pub fn free_bytes(&self) -> Result<usize> {
        // Memory that was freed counts only after this.
        self.stream.synchronize()?;
        let (free, _) = self.stream.context().mem_get_info()?;
        Ok(free)
    }

    /// For at least so many threads.
    pub fn grid(&self, threads: usize) -> LaunchConfig {
        LaunchConfig {
            grid_dim: (threads.div_ceil(BLOCK_THREADS) as u32, 1, 1),
            block_dim: (BLOCK_THREADS as u32, 1, 1),
            shared_mem_bytes: 0,
        }
    }

    /// The files, as one program for networks of this width. It knows the network's constants, and the `own` ones.
    pub fn compile(&self, width: usize, own: &[(&str, String)], files: &[&str]) -> Result<Arc<CudaModule>> {
        let first_motif_rows = motifs::FIRST_ROWS.map(|row| row.to_string()).join(", ");
        let shared = [
            ("BLOCK_THREADS", BLOCK_THREADS.to_string()),
            ("WIDTH", width.to_string()),
            ("INPUTS", INPUTS.to_string()),
            ("BUCKETS", BUCKETS.to_string()),
            ("HIDDEN_ONE", HIDDEN_ONE.to_string()),
            ("OUTPUT_ONE", OUTPUT_ONE.to_string()),
            ("SCALE", SCALE.to_string()),
            ("MOTIFS", motifs::FIRST_ROWS.len().to_string()),
            ("MOTIF_VALUES", MOTIF_VALUES.to_string()),
            ("FIRST_MOTIF_ROWS", format!("{{{first_motif_rows}}}")),
        ];
        let mut source = String::new();
        for (name, value) in shared.iter().chain(own) {
            writeln!(source, "#define {name} {value}")?;
        }
        source
            .extend([include_str!("kernels/lanes.cu"), include_str!("kernels/words.cu")].iter().chain(files).copied());

        if let Some(module) = self.modules.borrow().get(&source) {
            return Ok(module.clone());
        }
        let module = self.load(&source)?;
        self.modules.borrow_mut().insert(source, module.clone());
        Ok(module)
    }

    fn load(&self, source: &str) -> Result<Arc<CudaModule>> {
        let context = self.stream.context();
        let (major, minor) = context.compute_capability()?;
        let architecture = format!("--gpu-architecture=compute_{major}{minor}");
        let options = vec!["--std=c++17".into(), "--device-as-default-execution-space".into(), architecture];
        let code = nvrtc::compile_ptx_with_opts(source, CompileOptions { options, ..CompileOptions::default() });
        context.load_module(code.map_err(explained)?).context("loading the kernels; is the driver older than NVRTC?")
    }
}

fn explained(error: CompileError) -> anyhow::Error {
    match error {
        CompileError::CompileError { log, .. } => anyhow!("the kernels do not compile: {}", log.to_string_lossy()),
        other => other.into(),
    }
}
