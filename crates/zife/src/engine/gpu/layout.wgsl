// What every shader starts with: the buffers, and where a cell lies in them.
// The constants come from `layout.rs`, which explains the words.

struct Band {
    top: u32,
    rows: u32,
    rows_above: u32,
    rows_below: u32,
}

@group(0) @binding(0) var<uniform> band: Band;
// The arguments of this dispatch, which each entry point explains.
@group(0) @binding(1) var<uniform> job: vec4u;
// This band and its neighbours in another copy of the board.
@group(0) @binding(2) var<storage> old_above: array<vec4u>;
@group(0) @binding(3) var<storage> old: array<vec4u>;
@group(0) @binding(4) var<storage> old_below: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> cells: array<vec4u>;

const OWN_BITS = 32u - 2u * HALO_BITS;
const STRIP_WIDTH = OWN_BITS * WORDS;
const PLANE_QUADS = WORDS / 4u;
const ROW_QUADS = PLANES * PLANE_QUADS;

// Threads hold ROWS rows each, so this puts the quads that they load together side by side.
fn place(strip: u32, row: u32, quad: u32) -> u32 {
    return ((strip * ROWS + row % ROWS) * ROW_QUADS + quad) * BAND_THREADS + row / ROWS;
}

// A dispatch has two dimensions only because one is too short.
fn workgroup_number(id: vec3u, count: vec3u) -> u32 {
    return id.y * count.x + id.x;
}
