// The headers' inline functions that another language needs, exported under their own names.
#define rp_hold inline_hold
#define rp_push inline_push
#define rp_point inline_point
#define rp_pointer_value inline_pointer_value
#define rp_smooth inline_smooth
#define rp_smooth_float inline_smooth_float
#define rp_buffer_bytes inline_buffer_bytes

#include "core/memory.h"

#include <reprise/input.h>
#include <reprise/view.h>

#define EXPORT(name, result, parameters, call) \
    result rp_##name parameters;               \
    result rp_##name parameters {              \
        call;                                  \
    }

#undef rp_hold
#undef rp_push
#undef rp_point
#undef rp_pointer_value
#undef rp_smooth
#undef rp_smooth_float
#undef rp_buffer_bytes

// clang-format off
EXPORT(hold, void, (rp_input *input, int button, bool down), inline_hold(input, button, down))
EXPORT(push, void, (rp_input *input, int axis, int32_t value), inline_push(input, axis, value))
EXPORT(point, void, (rp_input *input, int pointer, int32_t x, int32_t y),
       inline_point(input, pointer, x, y))
EXPORT(pointer_value, int32_t, (int32_t x, int32_t y), return inline_pointer_value(x, y))
EXPORT(smooth, rp_fixed, (const rp_view *view, const rp_fixed *field, rp_fixed teleport),
       return inline_smooth(view, field, teleport))
EXPORT(smooth_float, float, (const rp_view *view, const float *field, float teleport),
       return inline_smooth_float(view, field, teleport))
EXPORT(buffer_bytes, rp_bytes, (const rp_buffer *buffer), return inline_buffer_bytes(buffer))
// clang-format on
