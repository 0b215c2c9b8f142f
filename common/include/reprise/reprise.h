// The Reprise SDK: the one header that a game includes. There is no library to link.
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
