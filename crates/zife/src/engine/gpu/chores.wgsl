// Everything but the step: ghost strips, the way in and out, and counting. All work on `cells`.

// `job.y` rows from the band's row `job.x` on, laid out as a `Bitmap`.
@group(0) @binding(6) var<storage, read_write> bitmap: array<u32>;
@group(0) @binding(7) var<storage, read_write> totals: Survey;

// Minimums are kept complemented, so that all start from zero.
struct Survey {
    count_low: atomic<u32>,
    count_high: atomic<u32>,
    left_top_right_bottom: array<atomic<u32>, 4>,
}

var<workgroup> subtotals: Survey;

const BITMAP_WORDS = (WIDTH + 63u) / 64u * 2u;

struct Thread {
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) count: vec3u,
    @builtin(local_invocation_index) index: u32,
}

// A thread's number as three digits, of which the lower two have these bases.
fn digits(thread: Thread, low: u32, middle: u32) -> vec3u {
    let number = workgroup_number(thread.id, thread.count) * CHORE_THREADS + thread.index;
    return vec3(number % low, number / low % middle, number / low / middle);
}

// The cells at x, x + WORDS, and so on, lowest bit first, as far as x's word goes.
fn cells_from(x: u32, row: u32, plane: u32) -> u32 {
    let quad = place(x / STRIP_WIDTH, row, plane * PLANE_QUADS + x % WORDS / 4u);
    return cells[quad][x % 4u] >> (HALO_BITS + x % STRIP_WIDTH / WORDS);
}

// The word of a strip that would start at any column, going round the torus as often as it must.
fn wrapped_word(start: u32, row: u32, plane: u32) -> u32 {
    var word = 0u;
    for (var bit = 0u; bit < OWN_BITS;) {
        let x = (start + bit * WORDS) % WIDTH;
        let run = min(OWN_BITS - x % STRIP_WIDTH / WORDS, (WIDTH - x + WORDS - 1u) / WORDS);
        word |= (cells_from(x, row, plane) & ((1u << run) - 1u)) << bit;
        bit += run;
    }
    return word << HALO_BITS;
}

@compute @workgroup_size(CHORE_THREADS)
fn fill_ghosts(thread: Thread) {
    let at = digits(thread, band.rows, ROW_QUADS);
    let row = at.x;
    let quad = at.y;
    let ghost = at.z;
    if ghost < 3u {
        let west = WIDTH - STRIP_WIDTH % WIDTH;
        let start = select((STRIPS - 1u + ghost) * STRIP_WIDTH, west, ghost == 2u);
        var words: vec4u;
        for (var word = 0u; word < 4u; word++) {
            words[word] = wrapped_word(start + quad % PLANE_QUADS * 4u + word, row, quad / PLANE_QUADS);
        }
        cells[place(STRIPS + ghost, row, quad)] = words;
    }
}

@compute @workgroup_size(CHORE_THREADS)
fn interleave(thread: Thread) {
    let at = digits(thread, ROW_QUADS, STRIPS);
    let quad = at.x;
    let strip = at.y;
    let row = at.z;
    if row < job.y {
        let row_start = (quad / PLANE_QUADS * job.y + row) * BITMAP_WORDS;
        var words = vec4(0u);
        for (var bit = 0u; bit < OWN_BITS; bit++) {
            let x = strip * STRIP_WIDTH + bit * WORDS + quad % PLANE_QUADS * 4u;
            let four = bitmap[row_start + min(x / 32u, BITMAP_WORDS - 1u)] >> (x % 32u);
            words |= ((vec4(four) >> vec4(0u, 1u, 2u, 3u)) & vec4(1u)) << vec4(HALO_BITS + bit);
        }
        cells[place(strip, job.x + row, quad)] = words;
    }
}

@compute @workgroup_size(CHORE_THREADS)
fn deinterleave(thread: Thread) {
    let at = digits(thread, BITMAP_WORDS, job.y);
    let column = at.x;
    let row = at.y;
    let plane = at.z;
    if plane < PLANES {
        var word = 0u;
        for (var x = 32u * column; x < min(32u * column + 32u, WIDTH); x++) {
            word |= (cells_from(x, job.x + row, plane) & 1u) << (x % 32u);
        }
        bitmap[(plane * job.y + row) * BITMAP_WORDS + column] = word;
    }
}

// The cells of a quad that are not in state 0 or, if `job.x` is 1, that differ from `old`.
fn marked(strip: u32, row: u32, quad: u32) -> vec4u {
    var words = vec4(0u);
    for (var plane = 0u; plane < PLANES; plane++) {
        let at = place(strip, row, plane * PLANE_QUADS + quad);
        var other = vec4(0u);
        if job.x == 1u {
            other = old[at];
        }
        words |= cells[at] ^ other;
    }
    let width = min(WIDTH - strip * STRIP_WIDTH, STRIP_WIDTH);
    let bits = (width + WORDS - 1u - 4u * quad - vec4(0u, 1u, 2u, 3u)) / WORDS;
    return (words >> vec4(HALO_BITS)) & ((vec4(1u) << bits) - 1u);
}

// Adds the marked cells to `totals`.
@compute @workgroup_size(CHORE_THREADS)
fn survey(thread: Thread) {
    let at = digits(thread, BAND_THREADS, PLANE_QUADS);
    let quad = at.y;
    let strip = at.z;
    var count = 0u;
    var reach = vec4(0u);
    for (var row = at.x * ROWS; row < min((at.x + 1u) * ROWS, band.rows) && strip < STRIPS; row++) {
        let words = marked(strip, row, quad);
        for (var word = 0u; word < 4u; word++) {
            let bits = words[word];
            if bits != 0u {
                let x = strip * STRIP_WIDTH + 4u * quad + word;
                let ends = x + vec2(firstTrailingBit(bits), firstLeadingBit(bits)) * WORDS;
                reach = max(reach, vec4(~ends.x, ~(band.top + row), ends.y, band.top + row));
                count += countOneBits(bits);
            }
        }
    }
    atomicAdd(&subtotals.count_low, count);
    for (var side = 0u; side < 4u; side++) {
        atomicMax(&subtotals.left_top_right_bottom[side], reach[side]);
    }
    workgroupBarrier();
    if thread.index == 0u {
        let subtotal = atomicLoad(&subtotals.count_low);
        if atomicAdd(&totals.count_low, subtotal) > ~subtotal {
            atomicAdd(&totals.count_high, 1u);
        }
        for (var side = 0u; side < 4u; side++) {
            let edge = atomicLoad(&subtotals.left_top_right_bottom[side]);
            atomicMax(&totals.left_top_right_bottom[side], edge);
        }
    }
}
