// Advances each tile of `old` by `job.x` generations, into `cells`.
// `shader.rs` writes `load_rows`, `clear_walls`, `next_generation` and `store_rows`.

// Indexed only by constants, so these are registers.
var<private> held: array<vec4u, ROWS * ROW_QUADS>;
// Each thread's first and last rows.
var<workgroup> edges: array<array<vec4u, THREADS>, 2u * ROW_QUADS>;

// On a torus the ghost strips follow the real ones. A box may have any junk beyond its walls.
fn stored_strip(strip: i32) -> u32 {
    if !WRAPS {
        return u32(clamp(strip, 0, i32(STRIPS) - 1));
    }
    return select(u32(strip) + u32(u32(strip) + 1u >= STRIPS), STRIPS + 2u, strip < 0);
}

fn old_quad(strip: u32, y: i32, quad: u32) -> vec4u {
    if BANDS == 1u {
        // The halo may be higher than the whole board.
        return old[place(strip, (u32(y + i32(HALO_ROWS)) + HEIGHT - HALO_ROWS % HEIGHT) % HEIGHT, quad)];
    } else if y < 0 {
        return old_above[place(strip, u32(y) + band.rows_above, quad)];
    } else if u32(y) < band.rows {
        return old[place(strip, u32(y), quad)];
    }
    return old_below[place(strip, min(u32(y) - band.rows, band.rows_below - 1u), quad)];
}

// A quad of the middle one of three strips, with its halo filled from the other two.
fn load(strips: vec3u, y: i32, quad: u32) -> vec4u {
    let west_halo = vec4((1u << HALO_BITS) - 1u);
    let east_halo = west_halo << vec4(32u - HALO_BITS);
    let west = old_quad(strips.x, y, quad) >> vec4(OWN_BITS);
    let east = old_quad(strips.z, y, quad) << vec4(OWN_BITS);
    let middle = old_quad(strips.y, y, quad);
    return (west & west_halo) | (middle & ~(west_halo | east_halo)) | (east & east_halo);
}

// For `clear_walls`: the bits to keep in the words that hold the west, east, north and south walls.
fn not_walls(strip: u32, y: i32) -> vec4u {
    let east_bit = WIDTH / WORDS + HALO_BITS - strip * OWN_BITS;
    let top = i32(band.top) + y;
    let walls = vec4(1u << (HALO_BITS - 1u), 1u << east_bit, ~0u, ~0u);
    let has = vec4(strip == 0u, east_bit < 32u, top == -i32(ROWS), top == i32(HEIGHT / ROWS * ROWS));
    return ~select(vec4(0u), walls, has);
}

@compute @workgroup_size(THREADS)
fn step_tiles(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) count: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    // Tiles side by side run together, so what they load from one another is in the cache.
    let tile = workgroup_number(id, count);
    let strip = tile % STRIPS;
    let top = tile / STRIPS * TILE_ROWS;
    if top >= band.rows {
        return;
    }
    let y = i32(top + thread * ROWS) - i32(HALO_ROWS);
    let own = i32(strip);
    load_rows(vec3(stored_strip(own - 1), stored_strip(own), stored_strip(own + 1)), y);

    let keep = not_walls(strip, y);
    let north = max(thread, 1u) - 1u;
    let south = min(thread + 1u, THREADS - 1u);
    for (var left = job.x; left > 0u; left--) {
        clear_walls(keep);
        next_generation(north, thread, south);
    }

    if y >= i32(top) && u32(y) < min(top + TILE_ROWS, band.rows) {
        store_rows(strip, u32(y));
    }
}
