//! The graphics device: finding it, waiting for it, and turning its faults into errors.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use pollster::block_on;
use wgpu::{Buffer, BufferUsages, ErrorFilter};

use crate::kernel::Gates;

/// NVIDIA's number on the PCI bus. Its devices have an instruction for any three-input gate.
const NVIDIA: u32 = 0x10de;

/// Why the device cannot do a job.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(
        "no graphics adapter was found; install the card's Vulkan driver (Metal and DirectX 12 \
         come with their systems), or use --engine dense"
    )]
    NoAdapter,
    #[error("the device has too little free memory; use a smaller grid or --engine dense")]
    OutOfMemory,
    #[error("the device was lost ({0}); try again, or use --engine dense")]
    Lost(String),
    #[error("the device failed: {0}")]
    Other(String),
}

#[derive(Clone)]
pub(super) struct Device {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) limits: wgpu::Limits,
    pub(super) gates: Gates,
    /// The driver's reason, once the device is lost.
    lost: Arc<OnceLock<String>>,
}

impl Device {
    /// The process's device. Opening one is slow, so it is kept until it is lost.
    pub(super) fn shared() -> Result<Self, Fault> {
        static SHARED: Mutex<Option<Device>> = Mutex::new(None);
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        match &*shared {
            Some(device) if device.lost.get().is_none() => Ok(device.clone()),
            _ => Ok(shared.insert(Self::open()?).clone()),
        }
    }

    /// Opens the fastest kind of adapter that there is, down to one in software.
    pub(super) fn open() -> Result<Self, Fault> {
        let instance = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let wishes = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = block_on(wgpu::Instance::new(instance).request_adapter(&wishes))
            .map_err(|_| Fault::NoAdapter)?;
        let limits = adapter.limits();
        let needs =
            wgpu::DeviceDescriptor { required_limits: limits.clone(), ..Default::default() };
        let (device, queue) = block_on(adapter.request_device(&needs))
            .map_err(|error| Fault::Other(error.to_string()))?;
        let lost = Arc::new(OnceLock::new());
        let note = lost.clone();
        device.set_device_lost_callback(move |reason, message| {
            note.get_or_init(|| if message.is_empty() { format!("{reason:?}") } else { message });
        });
        let is_nvidia = adapter.get_info().vendor == NVIDIA;
        let gates = if is_nvidia { Gates::ThreeInput } else { Gates::TwoInput };
        Ok(Self { device, queue, limits, gates, lost })
    }

    /// Does some work and waits for the device to finish it. Outside this, wgpu's errors panic.
    pub(super) fn finish<T>(&self, work: impl FnOnce() -> T) -> Result<T, Fault> {
        let scopes = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory]
            .map(|filter| self.device.push_error_scope(filter));
        let result = work();
        // `wgpu::Device::poll` panics when the device is lost. The layer below it does not.
        let core = self.device.as_core().expect("every native backend has this layer");
        let waited = core.poll(wgpu::wgt::PollType::wait_indefinitely());
        // Memory comes first, since a buffer that is missing makes all its uses invalid.
        let errors: Vec<_> = scopes.into_iter().rev().flat_map(|it| block_on(it.pop())).collect();
        match (errors.first(), self.lost.get(), waited) {
            (Some(wgpu::Error::OutOfMemory { .. }), ..) => Err(Fault::OutOfMemory),
            (_, Some(reason), _) => Err(Fault::Lost(reason.clone())),
            (Some(error), ..) => Err(Fault::Other(error.to_string())),
            (.., Err(error)) => Err(Fault::Other(error.to_string())),
            _ => Ok(result),
        }
    }

    /// A buffer of zeros that can be copied to.
    pub(super) fn buffer(&self, bytes: usize, usage: BufferUsages) -> Buffer {
        let (size, usage) = (bytes as u64, usage | BufferUsages::COPY_DST);
        let mapped_at_creation = false;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation,
        })
    }

    /// Queues the commands that `record` gives, without waiting.
    pub(super) fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    /// Hands the first bytes of a buffer to `take`.
    pub(super) fn read<T>(
        &self,
        buffer: &Buffer,
        bytes: usize,
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, Fault> {
        let copy = self.finish(|| {
            let copy = self.buffer(bytes, BufferUsages::MAP_READ);
            self.submit(|encoder| encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, bytes as u64));
            copy
        })?;
        let (sender, receiver) = std::sync::mpsc::channel();
        self.finish(|| {
            copy.map_async(wgpu::MapMode::Read, .., move |_| sender.send(()).unwrap_or(()))
        })?;
        // Another thread that waits for the device may be the one to map it.
        receiver.recv().unwrap_or(());
        let view = copy.get_mapped_range(..).map_err(|error| Fault::Other(error.to_string()))?;
        Ok(take(&view))
    }
}
