// What a stage can be made without, as a software driver pays for all that a stage might do. `Extras` in gpu/pipeline.rs has the
// same bits, and clears some in the SPIR-V, where it finds this number.
var<private> extras = 0x5ec0de1fu;

const FOG = 1u;
const PROBES = 2u;
const MIRRORS = 4u;
const LAMPS = 8u;
const LAMP_SHADOWS = 16u;

fn has(extra: u32) -> bool {
    return (extras & extra) != 0u;
}

