#include "links/websocket.h"

#include <assert.h>
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

enum { SOCKET_BUFFER_SIZE = 128 << 10, UNACKNOWLEDGED_TIMEOUT_MS = 30000, READ_SIZE = 4096 };

struct rp_framer {
    wslay_frame_context_ptr context;
    rp_buffer frame;
};

static ssize_t add_to_frame(const uint8_t *bytes, size_t size, int flags, void *framer) {
    (void)flags;
    rp_buffer_append(&((rp_framer *)framer)->frame, bytes, size);
    return (ssize_t)size;
}

rp_framer *rp_framer_create(void) {
    rp_framer *framer = RP_NEW(rp_framer);
    struct wslay_frame_callbacks callbacks = {.send_callback = add_to_frame};
    if (wslay_frame_context_init(&framer->context, &callbacks, framer) != 0) abort();
    return framer;
}

void rp_framer_destroy(rp_framer *framer) {
    wslay_frame_context_free(framer->context);
    rp_buffer_free(&framer->frame);
    free(framer);
}

static void set_option(int descriptor, int level, int name, int value) {
    setsockopt(descriptor, level, name, &value, sizeof value);
}

rp_websocket rp_websocket_of(int descriptor) {
    set_option(descriptor, IPPROTO_TCP, TCP_NODELAY, 1);
    // Left alone, the kernel would hold megabytes for a peer that has vanished, for minutes.
    set_option(descriptor, SOL_SOCKET, SO_SNDBUF, SOCKET_BUFFER_SIZE);
    set_option(descriptor, IPPROTO_TCP, TCP_USER_TIMEOUT, UNACKNOWLEDGED_TIMEOUT_MS);
    return (rp_websocket){descriptor};
}

void rp_websocket_limit_unsent(rp_websocket *socket, int size) {
    set_option(socket->descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, size);
}

typedef struct rp_websocket_reader {
    wslay_event_context_ptr context;
    rp_websocket *socket;
    const rp_websocket_receiver *receiver;
    bool has_read;
    int frame_count; ///< In that read.
    bool in_control_frame;
    bool refused; ///< A message was bad, so the rest are ignored.
    rp_buffer message;
} rp_websocket_reader;

void rp_websocket_free(rp_websocket *socket) {
    close(socket->descriptor);
    rp_buffer_free(&socket->backlog);
    if (!socket->reader) return;
    wslay_event_context_free(socket->reader->context);
    rp_buffer_free(&socket->reader->message);
    free(socket->reader);
}

/// How many of the bytes the socket takes.
static size_t write_some(rp_websocket *socket, rp_bytes bytes) {
    ssize_t written = send(socket->descriptor, bytes.data, bytes.size, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (written < 0 && errno != EAGAIN) socket->state = RP_WEBSOCKET_GONE;
    // Closing outright could reset the connection, and lose what the peer has not read.
    if (written == (ssize_t)bytes.size && socket->state == RP_WEBSOCKET_CLOSING) {
        shutdown(socket->descriptor, SHUT_WR);
    }
    return written < 0 ? 0 : (size_t)written;
}

/// Valid until the framer's next.
static rp_bytes make_frame(rp_framer *framer, uint8_t opcode, bool last, rp_bytes payload) {
    framer->frame.size = 0;
    wslay_frame_send(framer->context, &(struct wslay_frame_iocb){.fin = last,
                                                                 .opcode = opcode,
                                                                 .payload_length = payload.size,
                                                                 .data = payload.data,
                                                                 .data_length = payload.size});
    return rp_buffer_bytes(&framer->frame);
}

void rp_websocket_send(rp_websocket *socket, rp_framer *framer, uint8_t opcode, bool last,
                       rp_bytes payload) {
    assert(!socket->backlog.size);
    rp_bytes frame = make_frame(framer, opcode, last, payload);
    rp_bytes rest = rp_bytes_from(frame, write_some(socket, frame));
    rp_buffer_append(&socket->backlog, rest.data, rest.size);
}

void rp_websocket_queue(rp_websocket *socket, rp_framer *framer, uint8_t opcode, rp_bytes message) {
    rp_bytes frame = make_frame(framer, opcode, true, message);
    rp_buffer_append(&socket->backlog, frame.data, frame.size);
}

void rp_websocket_close(rp_websocket *socket, rp_framer *framer, uint16_t code) {
    const uint8_t payload[] = {code >> 8, code & 0xff};
    socket->state = RP_WEBSOCKET_CLOSING;
    rp_websocket_queue(socket, framer, WSLAY_CONNECTION_CLOSE, (rp_bytes){payload, sizeof payload});
    rp_websocket_flush(socket);
}

void rp_websocket_flush(rp_websocket *socket) {
    if (!socket->backlog.size) return;
    rp_buffer_remove(&socket->backlog, 0, write_some(socket, rp_buffer_bytes(&socket->backlog)));
    if (!socket->backlog.size) rp_buffer_free(&socket->backlog);
}

static ssize_t read_some(rp_websocket *socket, uint8_t *bytes, size_t capacity) {
    ssize_t size = recv(socket->descriptor, bytes, capacity, MSG_DONTWAIT);
    if (size == 0 || (size < 0 && errno != EAGAIN)) socket->state = RP_WEBSOCKET_GONE;
    return size;
}

/// Reads once for each rp_websocket_receive(), so that a flood holds up nobody else.
static ssize_t read_once(wslay_event_context_ptr context, uint8_t *bytes, size_t capacity,
                         int flags, void *data) {
    (void)flags;
    rp_websocket_reader *reader = data;
    ssize_t size = reader->has_read ? -1 : read_some(reader->socket, bytes, capacity);
    reader->has_read = true;
    if (size <= 0) wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
    return size > 0 ? size : -1;
}

static ssize_t add_to_backlog(wslay_event_context_ptr context, const uint8_t *bytes, size_t size,
                              int flags, void *reader) {
    (void)context, (void)flags;
    rp_buffer_append(&((rp_websocket_reader *)reader)->socket->backlog, bytes, size);
    return (ssize_t)size;
}

static void refuse(rp_websocket_reader *reader, uint16_t code) {
    reader->refused = true;
    wslay_event_queue_close(reader->context, code, NULL, 0);
}

static void begin_frame(wslay_event_context_ptr context,
                        const struct wslay_event_on_frame_recv_start_arg *frame, void *data) {
    (void)context;
    rp_websocket_reader *reader = data;
    reader->frame_count++;
    reader->in_control_frame = wslay_is_ctrl_frame(frame->opcode);
    if (!reader->in_control_frame &&
        frame->payload_length > reader->receiver->max_message_size - reader->message.size) {
        refuse(reader, WSLAY_CODE_MESSAGE_TOO_BIG);
    }
}

static void add_to_message(wslay_event_context_ptr context,
                           const struct wslay_event_on_frame_recv_chunk_arg *chunk, void *data) {
    (void)context;
    rp_websocket_reader *reader = data;
    if (reader->in_control_frame || reader->refused) return;
    rp_buffer_append(&reader->message, chunk->data, chunk->data_length);
}

static void end_message(wslay_event_context_ptr context,
                        const struct wslay_event_on_msg_recv_arg *message, void *data) {
    (void)context;
    rp_websocket_reader *reader = data;
    const rp_websocket_receiver *receiver = reader->receiver;
    if (wslay_is_ctrl_frame(message->opcode) || reader->refused) return;
    if (receiver->take && !receiver->take(receiver->context, message->opcode == WSLAY_TEXT_FRAME,
                                          rp_buffer_bytes(&reader->message))) {
        refuse(reader, WSLAY_CODE_POLICY_VIOLATION);
    }
    reader->message.size = 0;
}

static rp_websocket_reader *create_reader(rp_websocket *socket) {
    rp_websocket_reader *reader = RP_NEW(rp_websocket_reader);
    reader->socket = socket;
    struct wslay_event_callbacks callbacks = {.recv_callback = read_once,
                                              .send_callback = add_to_backlog,
                                              .on_frame_recv_start_callback = begin_frame,
                                              .on_frame_recv_chunk_callback = add_to_message,
                                              .on_msg_recv_callback = end_message};
    if (wslay_event_context_server_init(&reader->context, &callbacks, reader) != 0) abort();
    // wslay would allocate for each fragment, however small.
    wslay_event_config_set_no_buffering(reader->context, true);
    return reader;
}

int rp_websocket_receive(rp_websocket *socket, const rp_websocket_receiver *receiver) {
    if (socket->state != RP_WEBSOCKET_OPEN) {
        uint8_t ignored[READ_SIZE];
        read_some(socket, ignored, sizeof ignored);
        return 0;
    }
    if (!socket->reader) socket->reader = create_reader(socket);
    rp_websocket_reader *reader = socket->reader;
    reader->has_read = false;
    reader->frame_count = 0;
    reader->receiver = receiver;
    bool understood = wslay_event_recv(reader->context) == 0;
    wslay_event_send(reader->context);
    if (socket->state != RP_WEBSOCKET_OPEN) return 0;
    if (wslay_event_get_close_sent(reader->context)) {
        socket->state = RP_WEBSOCKET_CLOSING;
    } else if (!understood || socket->backlog.size > receiver->max_backlog_size) {
        socket->state = RP_WEBSOCKET_GONE;
    }
    return reader->frame_count;
}
