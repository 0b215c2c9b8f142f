#include "physics.h"

#include <box2d/box2d.h>

static b2World *world;

static body *add_body(b2BodyType type, pose start) {
    b2BodyDef definition;
    definition.type = type;
    definition.position.Set(start.x, start.y);
    definition.angle = start.angle;
    return world->CreateBody(&definition);
}

void physics_start(float width, float height) {
    world = new b2World(b2Vec2(0, 0));
    body *walls = add_body(b2_staticBody, {width / 2, height / 2, 0});
    const float sides[] = {-1, 1}, thickness = 4;
    for (float side : sides) {
        body_add_box(walls, {side * (width + thickness) / 2, 0, thickness, 2 * height}, 0);
        body_add_box(walls, {0, side * (height + thickness) / 2, 2 * width, thickness}, 0);
    }
}

void physics_step(float seconds) {
    world->Step(seconds, 8, 3);
}

body *body_sliding(pose start, float drag) {
    body *self = add_body(b2_dynamicBody, start);
    self->SetLinearDamping(drag);
    self->SetAngularDamping(drag);
    return self;
}

body *body_turning(pose start, float speed) {
    body *self = add_body(b2_kinematicBody, start);
    body_turn(self, speed);
    return self;
}

void body_add_box(body *self, box shape, float density) {
    b2PolygonShape polygon;
    polygon.SetAsBox(shape.width / 2, shape.height / 2, b2Vec2(shape.x, shape.y), 0);
    self->CreateFixture(&polygon, density)->SetRestitution(0.2F);
}

void body_remove(body *self) {
    world->DestroyBody(self);
}

pose body_pose(const body *self) {
    return {self->GetPosition().x, self->GetPosition().y, self->GetAngle()};
}

void body_drive(body *self, float acceleration) {
    self->ApplyForceToCenter(self->GetWorldVector(b2Vec2(acceleration * self->GetMass(), 0)), true);
}

void body_turn(body *self, float speed) {
    self->SetAngularVelocity(speed);
}
