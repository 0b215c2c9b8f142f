// The server's end of a WebSocket. Nothing here blocks.
#pragma once

#include "core/memory.h"

#include <stdbool.h>
#include <wslay/wslay.h>

enum { RP_WEBSOCKET_TRY_LATER = 1013 }; ///< A close code that wslay has no name for.

typedef enum rp_websocket_state {
    RP_WEBSOCKET_OPEN,
    RP_WEBSOCKET_CLOSING, ///< Its close frame is sent or in the backlog.
    RP_WEBSOCKET_GONE,
} rp_websocket_state;

/// It must not move in memory once it has received.
typedef struct rp_websocket {
    int descriptor;
    rp_websocket_state state;
    rp_buffer backlog;                  ///< What the socket has not taken yet.
    struct rp_websocket_reader *reader; ///< Large, so it is made when the peer first sends.
} rp_websocket;

/// Makes frames, for any number of WebSockets on one thread.
typedef struct rp_framer rp_framer;

rp_framer *rp_framer_create(void);
void rp_framer_destroy(rp_framer *framer);

/// Takes over a non-blocking socket.
rp_websocket rp_websocket_of(int descriptor);
void rp_websocket_free(rp_websocket *socket);

/// Has the socket count as full once the kernel holds `size` bytes that it has not sent.
void rp_websocket_limit_unsent(rp_websocket *socket, int size);

static inline bool rp_websocket_is_ready(const rp_websocket *socket) {
    return socket->state == RP_WEBSOCKET_OPEN && !socket->backlog.size;
}

/// Sends a frame on a socket that is ready. `last` ends its message.
void rp_websocket_send(rp_websocket *socket, rp_framer *framer, uint8_t opcode, bool last,
                       rp_bytes payload);

/// Adds a whole message to the backlog, so that one flush sends many.
void rp_websocket_queue(rp_websocket *socket, rp_framer *framer, uint8_t opcode, rp_bytes message);

/// Sends a close frame after the backlog. The socket is gone once the peer hangs up.
void rp_websocket_close(rp_websocket *socket, rp_framer *framer, uint16_t code);

void rp_websocket_flush(rp_websocket *socket);

typedef struct rp_websocket_receiver {
    size_t max_message_size;
    size_t max_backlog_size; ///< Answers to pings may not grow the backlog past this.
    /// Returns false to close the socket over a bad message. If it is NULL, messages are ignored.
    bool (*take)(void *context, bool is_text, rp_bytes message);
    void *context;
} rp_websocket_receiver;

/// Reads a little of what the peer has sent, and queues answers to its pings and its close frame.
/// Returns how many frames began.
int rp_websocket_receive(rp_websocket *socket, const rp_websocket_receiver *receiver);
