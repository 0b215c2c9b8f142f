// The Reprise SDK: the one header that a game includes. There is no library to link.
//
// A built game loads in every later Reprise, so nothing in these headers is ever moved, renumbered
// or given another result. A struct gains fields in one of two ways, or not at all:
//
// - One that a game makes or indexes keeps its size. New fields take the place of `reserved`, which
//   games leave zero, and zero keeps the old behaviour.
// - One that the host makes and passes by pointer is marked "May grow", and does so at its end.
#pragma once

#include "asset.h"
#include "fixed.h"
#include "game.h"
#include "input.h"
#include "random.h"
#include "report.h"
#include "scene.h"
#include "sound.h"
#include "trig.h"
#include "view.h"
