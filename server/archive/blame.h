// Finds the match that crashes the server, so that it is closed and the others go on.
#pragma once

/// Says whose game code this thread is about to run, or NULL once it is done. Costs one store.
/// `id` must last until then.
void rp_blame(const char *id);

/// From now on, a fatal signal writes the blamed match's id at the start of this open file.
void rp_blame_into(int descriptor);
