//! The compiled shaders of one board, and how to dispatch them.

use wgpu::{BindGroup, Buffer, BufferBindingType, ComputePass, ComputePipeline};

use super::device::Device;
use super::layout::{CHORE_THREADS, Layout};
use super::shader;
use crate::kernel::Logic;

const READ: BufferBindingType = BufferBindingType::Storage { read_only: true };
const WRITE: BufferBindingType = BufferBindingType::Storage { read_only: false };
/// As `layout.wgsl` and `chores.wgsl` number them.
const BINDINGS: [BufferBindingType; 8] =
    [BufferBindingType::Uniform, BufferBindingType::Uniform, READ, READ, READ, WRITE, WRITE, WRITE];

/// An entry point of `chores.wgsl`.
#[derive(Clone, Copy)]
pub(super) enum Chore {
    FillGhosts,
    Interleave,
    Deinterleave,
    Survey,
}

const CHORES: [&str; 4] = ["fill_ghosts", "interleave", "deinterleave", "survey"];

pub(super) struct Pipelines {
    device: Device,
    bindings: wgpu::BindGroupLayout,
    step: ComputePipeline,
    chores: [ComputePipeline; 4],
}

impl Pipelines {
    pub(super) fn new(device: &Device, layout: &Layout, logic: &Logic) -> Self {
        let (device, gpu) = (device.clone(), &device.device);
        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        };
        let entries = &(0..).zip(BINDINGS).map(entry).collect::<Vec<_>>();
        let bindings =
            gpu.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let groups = gpu.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&bindings)],
            ..Default::default()
        });
        let [step, chores] = [shader::step(layout, logic, device.gates), shader::chores(layout)]
            .map(|source| {
                let source = wgpu::ShaderSource::Wgsl(source.into());
                gpu.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
            });
        let pipeline = |module, name, zero_initialize_workgroup_memory| {
            gpu.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: Some(&groups),
                module,
                entry_point: Some(name),
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory,
                    ..Default::default()
                },
                cache: None,
            })
        };
        let step = pipeline(&step, "step_tiles", false);
        let chores = CHORES.map(|name| pipeline(&chores, name, true));
        Self { device, bindings, step, chores }
    }

    pub(super) fn bind(&self, buffers: [&Buffer; BINDINGS.len()]) -> BindGroup {
        let resources = (0..).zip(buffers.map(Buffer::as_entire_binding));
        let entries =
            resources.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        self.device.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.bindings,
            entries: &entries.collect::<Vec<_>>(),
        })
    }

    pub(super) fn step(&self, pass: &mut ComputePass, buffers: &BindGroup, tiles: usize) {
        self.dispatch(pass, &self.step, buffers, tiles);
    }

    pub(super) fn chore(
        &self,
        pass: &mut ComputePass,
        chore: Chore,
        buffers: &BindGroup,
        threads: usize,
    ) {
        self.dispatch(pass, &self.chores[chore as usize], buffers, threads.div_ceil(CHORE_THREADS));
    }

    /// It may start a few more workgroups than asked for, which the shaders leave idle.
    fn dispatch(
        &self,
        pass: &mut ComputePass,
        pipeline: &ComputePipeline,
        buffers: &BindGroup,
        workgroups: usize,
    ) {
        let most = self.device.limits.max_compute_workgroups_per_dimension as usize;
        let down = workgroups.div_ceil(most);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, buffers, &[]);
        pass.dispatch_workgroups(workgroups.div_ceil(down) as u32, down as u32, 1);
    }
}
