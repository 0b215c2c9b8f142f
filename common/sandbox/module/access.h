// Replaces the loads and stores of wasm2c's code. Its own fetch the memory's address again after
// every store; these find it at a fixed distance from the instance, which is in a register.
// An address outside the memory meets a guard page.

#define ADDRESS(memory, offset) ((u8 *)(memory) + RP_ANCHOR_DISTANCE + (offset))

#define LOAD(memory, offset, stored, result)                      \
    ({                                                            \
        stored loaded;                                            \
        memcpy(&loaded, ADDRESS(memory, offset), sizeof(stored)); \
        (result) loaded;                                          \
    })
#define STORE(memory, offset, stored, value) \
    memcpy(ADDRESS(memory, offset), &(stored){(stored)(value)}, sizeof(stored))

#define i32_load(memory, offset) LOAD(memory, offset, u32, u32)
#define i64_load(memory, offset) LOAD(memory, offset, u64, u64)
#define f32_load(memory, offset) LOAD(memory, offset, f32, f32)
#define f64_load(memory, offset) LOAD(memory, offset, f64, f64)
#define i32_load8_s(memory, offset) LOAD(memory, offset, s8, u32)
#define i64_load8_s(memory, offset) LOAD(memory, offset, s8, u64)
#define i32_load8_u(memory, offset) LOAD(memory, offset, u8, u32)
#define i64_load8_u(memory, offset) LOAD(memory, offset, u8, u64)
#define i32_load16_s(memory, offset) LOAD(memory, offset, s16, u32)
#define i64_load16_s(memory, offset) LOAD(memory, offset, s16, u64)
#define i32_load16_u(memory, offset) LOAD(memory, offset, u16, u32)
#define i64_load16_u(memory, offset) LOAD(memory, offset, u16, u64)
#define i64_load32_s(memory, offset) LOAD(memory, offset, s32, u64)
#define i64_load32_u(memory, offset) LOAD(memory, offset, u32, u64)

#define i32_store(memory, offset, value) STORE(memory, offset, u32, value)
#define i64_store(memory, offset, value) STORE(memory, offset, u64, value)
#define f32_store(memory, offset, value) STORE(memory, offset, f32, value)
#define f64_store(memory, offset, value) STORE(memory, offset, f64, value)
#define i32_store8(memory, offset, value) STORE(memory, offset, u8, value)
#define i64_store8(memory, offset, value) STORE(memory, offset, u8, value)
#define i32_store16(memory, offset, value) STORE(memory, offset, u16, value)
#define i64_store16(memory, offset, value) STORE(memory, offset, u16, value)
#define i64_store32(memory, offset, value) STORE(memory, offset, u32, value)

// The rules settle their own NaNs, so these need no test for one.
#define wasm_sqrtf __builtin_sqrtf
#define wasm_sqrt __builtin_sqrt
#define wasm_fabsf __builtin_fabsf
#define wasm_fabs __builtin_fabs
