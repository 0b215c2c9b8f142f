#!/usr/bin/env python3
"""Plays one match online through the client library, with no compiler, and saves its replay.

Usage: play.py LIBRARY GAMES_FOLDER GAME HOST:PORT NAME REPLAY
"""
import sys
from ctypes import CDLL, Structure, byref, c_bool, c_char_p, c_int, c_int64, c_size_t, c_uint32
from ctypes import c_uint64, c_void_p, create_string_buffer, string_at
from pathlib import Path

CLIENT_FINISHED = 5
ERROR_SIZE = 512
INPUT_SIZE = 168


class Bytes(Structure):
    _fields_ = [("data", c_void_p), ("size", c_size_t)]


def load(path):
    """The library, with the result and the parameters of each function that is used here."""
    library = CDLL(path)
    pointer, text, time = c_void_p, c_char_p, c_int64
    for name, result, *parameters in [
        ("rp_library_open", pointer, text, pointer),
        ("rp_library_game", pointer, pointer, text, pointer),
        ("rp_library_free", None, pointer),
        ("rp_client_open_server", pointer, text, pointer, pointer),
        ("rp_client_join_game", None, pointer, pointer, text, text, c_bool),
        ("rp_client_phase_of", c_int, pointer),
        ("rp_client_problem", text, pointer),
        ("rp_client_receive", None, pointer, time),
        ("rp_client_tick_due", c_bool, pointer, time),
        ("rp_client_advance", None, pointer, pointer),
        ("rp_client_send", None, pointer, time),
        ("rp_client_wait", None, pointer, time),
        ("rp_client_match", pointer, pointer),
        ("rp_client_replay", Bytes, pointer, pointer),
        ("rp_client_close", None, pointer),
        ("rp_control_set", None, pointer, pointer, c_int, c_int),
        ("rp_match_tick", c_uint32, pointer),
        ("rp_match_score", c_int, pointer, c_int),
        ("rp_match_hash", c_uint64, pointer),
        ("rp_now", time),
    ]:
        function = getattr(library, name)
        function.restype, function.argtypes = result, parameters
    return library


def play(rp, client, game):
    """Taps the game's first control twice a second. A real game would read its devices, and draw."""
    controls = create_string_buffer(INPUT_SIZE)
    while rp.rp_client_phase_of(client) != CLIENT_FINISHED:
        if problem := rp.rp_client_problem(client):
            sys.exit(problem.decode())
        now = rp.rp_now()
        rp.rp_client_receive(client, now)
        while rp.rp_client_tick_due(client, now):
            tick = rp.rp_match_tick(rp.rp_client_match(client))
            rp.rp_control_set(game, controls, 0, tick // 15 % 2)
            rp.rp_client_advance(client, controls)
        rp.rp_client_send(client, now)
        rp.rp_client_wait(client, 16_000)


def main(path, folder, game_name, server, name, replay_path):
    rp = load(path)
    error = create_string_buffer(ERROR_SIZE)

    def checked(result):
        return result or sys.exit(error.value.decode())

    games = checked(rp.rp_library_open(folder.encode(), error))
    game = checked(rp.rp_library_game(games, game_name.encode(), error))
    client = checked(rp.rp_client_open_server(server.encode(), games, error))
    rp.rp_client_join_game(client, game, name.encode(), None, True)
    play(rp, client, game)

    match = rp.rp_client_match(client)
    print(
        f"finished: tick {rp.rp_match_tick(match)}, first seat's score "
        f"{rp.rp_match_score(match, 0)}, hash {rp.rp_match_hash(match):016x}"
    )
    replay = rp.rp_client_replay(client, byref(c_int()))
    Path(replay_path).write_bytes(string_at(replay.data, replay.size))
    rp.rp_client_close(client)
    rp.rp_library_free(games)


if __name__ == "__main__":
    if len(sys.argv) != 7:
        sys.exit(__doc__)
    main(*sys.argv[1:])
