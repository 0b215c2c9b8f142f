#include "online/state.h"

#include <string.h>

enum { KEPT_LINES = 50 };

const char *const rp_quick_phrases[] = {
    "Hello!", "Ready when you are", "One moment", "Good game!", "Again?", "Sorry!", "Bye!", NULL,
};

void rp_copy_typed(char *text, size_t capacity, const char *typed) {
    size_t size = typed ? strlen(typed) : 0;
    if (size >= capacity) {
        for (size = capacity - 1; size && (typed[size] & 0xc0) == 0x80;)
            size--; // No half characters.
    }
    for (size_t i = 0; i < size; i++) {
        text[i] = (char)((unsigned char)typed[i] < ' ' || typed[i] == 0x7f ? ' ' : typed[i]);
    }
    text[size] = '\0';
}

void rp_client_say(rp_client *client, const char *text) {
    rp_message say = {RP_SAY};
    rp_copy_typed(say.chat.text, sizeof say.chat.text, text);
    rp_connection_send(&client->connection, &say);
}

void rp_client_take_chat(rp_client *client, const rp_chat_line *line) {
    if (line->kind == RP_CHAT_PLAYER && rp_client_has_muted(client, line->name)) return;
    if (RP_LENGTH(rp_chat_line, &client->chat) == KEPT_LINES) {
        rp_buffer_remove(&client->chat, 0, sizeof *line);
    }
    rp_buffer_append(&client->chat, line, sizeof *line);
    client->chat_total++;
}

const rp_chat_line *rp_client_chat(const rp_client *client, int *count, int64_t *total) {
    *count = RP_LENGTH(rp_chat_line, &client->chat);
    *total = client->chat_total;
    return RP_ITEMS(rp_chat_line, &client->chat);
}

/// Where the name is in the list of the muted, or that list's size.
static size_t muted_offset(const rp_client *client, const char *name) {
    size_t offset = 0;
    while (offset < client->muted.size && strcmp((char *)client->muted.data + offset, name) != 0) {
        offset += RP_NAME_SIZE;
    }
    return offset;
}

bool rp_client_has_muted(const rp_client *client, const char *name) {
    return muted_offset(client, name) < client->muted.size;
}

void rp_client_mute(rp_client *client, const char *name, bool muted) {
    if (muted == rp_client_has_muted(client, name)) return;
    if (!muted) {
        rp_buffer_remove(&client->muted, muted_offset(client, name), RP_NAME_SIZE);
        return;
    }
    char *kept = rp_buffer_extend(&client->muted, RP_NAME_SIZE);
    rp_copy_text(kept, RP_NAME_SIZE, name);
    for (int i = RP_LENGTH(rp_chat_line, &client->chat) - 1; i >= 0; i--) {
        const rp_chat_line *line = &RP_ITEMS(rp_chat_line, &client->chat)[i];
        if (strcmp(line->name, kept) == 0)
            rp_buffer_remove(&client->chat, i * sizeof *line, sizeof *line);
    }
}
