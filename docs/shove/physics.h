// The little of Box2D that the game uses, for C. The world is seen from above, in metres.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

typedef struct b2Body body;

typedef struct pose {
    float x, y, angle;
} pose;

/// A rectangle about a point of its body.
typedef struct box {
    float x, y, width, height;
} box;

/// Makes the world, with a wall around it.
void physics_start(float width, float height);
void physics_step(float seconds);

/// A body that slides, slowed by the floor.
body *body_sliding(pose start, float drag);
/// A body that turns on the spot, in radians a second, whatever is in its way.
body *body_turning(pose start, float speed);
void body_add_box(body *self, box shape, float density);
void body_remove(body *self);

pose body_pose(const body *self);
/// Speeds it up in the direction that it faces, in metres a second squared.
void body_drive(body *self, float acceleration);
void body_turn(body *self, float speed);

#ifdef __cplusplus
}
#endif
