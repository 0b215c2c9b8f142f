#include "fixture.h"

static const rp_rect area = {100, 50, 600, 400};

static rp_text coordinates(const void *source, rp_cell cell) {
    (void)source;
    return cell.y ? rp_text_of("%d,%d", cell.x, cell.y) : rp_text_of("Heading %d", cell.x);
}

static rp_table list_of(int rows) {
    rp_table table = {coordinates,
                      NULL,
                      0,
                      3,
                      .has_header = true,
                      .page_rows = 10,
                      .limits = {rp_never_the_header}};
    rp_table_resize(&table, 1 + rows);
    return table;
}

static void assert_moves_to(rp_table *table, int action, int column, int row) {
    assert_true(rp_table_update(table, &(rp_ui_action){action}));
    assert_int_equal(table->selected.x, column);
    assert_int_equal(table->selected.y, row);
}

static bool is_no_multiple_of_three(const rp_table *table, rp_cell cell) {
    (void)table;
    return cell.y % 3;
}

static void the_selection_moves_both_ways_within_stacked_limits(void **state) {
    (void)state;
    rp_table table = list_of(6);
    assert_moves_to(&table, RP_UI_UP, 0, 1);
    assert_moves_to(&table, RP_UI_RIGHT, 1, 1);
    assert_moves_to(&table, RP_UI_DOWN, 1, 2);
    assert_moves_to(&table, RP_UI_LEFT, 0, 2);
    table.limits[1] = rp_first_column_only;
    table.limits[2] = is_no_multiple_of_three;
    assert_moves_to(&table, RP_UI_RIGHT, 0, 2);
    assert_moves_to(&table, RP_UI_DOWN, 0, 4);
    assert_moves_to(&table, RP_UI_LAST, 0, 5);
    assert_moves_to(&table, RP_UI_FIRST, 0, 1);
}

static void a_shrinking_table_keeps_a_selection_until_it_is_empty(void **state) {
    (void)state;
    rp_table table = list_of(30);
    assert_moves_to(&table, RP_UI_LAST, 0, 30);
    rp_table_resize(&table, 4);
    assert_int_equal(table.selected.y, 3);
    rp_table_resize(&table, 1);
    assert_false(rp_table_update(&table, &(rp_ui_action){RP_UI_ACCEPT}));
    assert_int_equal(rp_table_page_of(&table).row_count, 0);
}

static rp_table_view *view_of(fixture *f, const rp_table *table, const rp_table_format *format) {
    static rp_table_view view;
    rp_canvas canvas = rp_display_begin(&f->display, 0);
    rp_table_view_of(&view, &canvas, table, format, area);
    return &view;
}

static void every_page_is_under_the_header(void **state) {
    rp_table table = list_of(1000003);
    assert_moves_to(&table, RP_UI_PAGE_DOWN, 0, 11);
    const rp_table_view *view = view_of(*state, &table, RP_SIZE_TO_CONTENT);
    assert_int_equal(view->count, 3 * 11);
    assert_string_equal(view->cells[1].text.text, "Heading 1");
    assert_string_equal(view->cells[3].text.text, "0,11");

    assert_moves_to(&table, RP_UI_LAST, 0, 1000003);
    view = view_of(*state, &table, RP_SIZE_TO_CONTENT);
    assert_int_equal(view->count, 3 * 4);
    assert_string_equal(view->cells[0].text.text, "Heading 0");
    assert_int_equal(rp_table_page_of(&table).number, 100001);
    assert_int_equal(rp_table_page_of(&table).total, 100001);
}

static void styles_merge_by_selector(void **state) {
    rp_table table = list_of(3);
    table.selected.y = 2;
    const rp_cell_view *cells =
        view_of(*state, &table,
                RP_MERGE(RP_STYLE(RP_ALL, .color = 1, .fill = 2), RP_STYLE(RP_ROW(1), .color = 3),
                         RP_IF(RP_SELECTED_ROW, RP_STYLE(RP_COLUMN(1), .fill = 4),
                               RP_STYLE(RP_COLUMN(2), .fill = 5))))
            ->cells;
    const rp_color fills[] = {2, 2, 5, 2, 2, 5, 2, 4, 2, 2, 2, 5};
    for (int i = 0; i < RP_COUNT(fills); i++) {
        assert_int_equal(cells[i].style.fill, fills[i]);
        assert_int_equal(cells[i].style.color, i / 3 == 1 ? 3 : 1);
    }
}

static void sizes_and_positions_compose(void **state) {
    rp_table table = list_of(2);
    const rp_cell_view *cells = view_of(*state, &table, RP_SIZE_TO_CONTENT)->cells;
    const rp_rect heading = cells[0].box;
    assert_true(heading.width > cells[3].box.width);

    cells = view_of(*state, &table,
                    RP_MERGE(RP_SIZE_TO_CONTENT, RP_PADDING(10, 5), RP_ALIGN_COLUMNS, RP_GRID(7, 3),
                             RP_INDENT(RP_ROW(2), 9), RP_CENTER_TEXT(RP_HEADER)))
                ->cells;
    assert_float_equal(cells[3].box.width, heading.width + 20, 0.01);
    assert_float_equal(cells[4].box.x, area.x + heading.width + 27, 0.01);
    assert_float_equal(cells[4].box.y, area.y + heading.height + 13, 0.01);
    assert_true(cells[6].indent == 9 && cells[3].indent == 0);
    assert_true(cells[0].align == RP_ALIGN_CENTER && cells[3].align == RP_ALIGN_LEFT);

    cells = view_of(*state, &table,
                    RP_MERGE(RP_SIZE_TO_CONTENT, RP_STRETCH(RP_COLUMN(1)), RP_GRID(0, 0)))
                ->cells;
    assert_float_equal(cells[5].box.x + cells[5].box.width, area.x + area.width, 0.01);
    cells = view_of(*state, &table, RP_MERGE(RP_SIZE_TO_CONTENT, RP_LIST_WITH_GAP(2)))->cells;
    assert_float_equal(cells[2].box.x, area.x, 0.01);
    assert_float_equal(cells[2].box.y, area.y + 2 * (heading.height + 2), 0.01);
}

enum { GO = 1, SIZE, NAME };

static rp_menu *small_menu(void) {
    rp_menu *menu = RP_NEW(rp_menu);
    rp_menu_begin(menu, 0);
    rp_menu_add_button(menu, GO, "Go");
    rp_menu_add_value(menu, RP_ITEM_CHOICE, SIZE, "Size", (rp_text){"3"});
    rp_menu_add_value(menu, RP_ITEM_TEXT, NAME, "Name", (rp_text){"Zoë"});
    rp_menu_end(menu);
    return menu;
}

static rp_menu_result click(fixture *f, rp_menu *menu, float x, float y) {
    rp_canvas canvas = rp_display_begin(&f->display, 0);
    assert_true(canvas.zoom != 1);
    rp_draw_menu(&canvas, menu, area);
    SDL_Event event = {.button = {SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT,
                                  .x = (int)(x * canvas.zoom), .y = (int)(y * canvas.zoom)}};
    rp_ui_action action = rp_read_action(&f->display.reader, &event, NULL);
    return rp_menu_update(menu, &action);
}

static void the_mouse_picks_what_was_drawn_under_it(void **state) {
    rp_menu *menu = small_menu();
    assert_int_equal(click(*state, menu, area.x - 5, area.y + 20).id, RP_PICK_NOTHING);
    rp_menu_result less = click(*state, menu, area.x + area.width - 195, area.y + 60);
    assert_true(less.id == SIZE && less.step == -1 && !less.accepted);
    rp_menu_result go = click(*state, menu, area.x + area.width - 10, area.y + 20);
    assert_true(go.id == GO && go.accepted);
    free(menu);
}

static void a_menus_selection_stays_with_its_item_when_another_comes_above(void **state) {
    (void)state;
    rp_menu *menu = small_menu();
    rp_menu_begin(menu, 0);
    rp_menu_add_button(menu, NAME, "New");
    rp_menu_add_button(menu, GO, "Go");
    rp_menu_end(menu);
    assert_int_equal(rp_menu_update(menu, &(rp_ui_action){RP_UI_ACCEPT}).id, GO);
    free(menu);
}

static rp_menu_result edit(rp_menu *menu, const rp_ui_action *intents) {
    rp_menu_result pick = rp_menu_update(menu, &(rp_ui_action){RP_UI_ACCEPT});
    for (; intents->kind; intents++) pick = rp_menu_update(menu, intents);
    assert_false(menu->typing);
    return pick;
}

static void typing_replaces_or_extends_a_text_by_whole_characters(void **state) {
    (void)state;
    rp_menu *menu = small_menu();
    rp_menu_update(menu, &(rp_ui_action){RP_UI_LAST});
    const rp_ui_action type = {RP_UI_TYPE, .text = "李"}, done = {RP_UI_ACCEPT};
    assert_string_equal(edit(menu, (rp_ui_action[]){type, type, done, {0}}).text.text, "李李");
    assert_string_equal(
        edit(menu, (rp_ui_action[]){{RP_UI_RIGHT}, {RP_UI_ERASE}, type, done, {0}}).text.text,
        "Zo李");
    assert_int_equal(edit(menu, (rp_ui_action[]){type, {RP_UI_BACK}, {0}}).id, RP_PICK_NOTHING);
    free(menu);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_selection_moves_both_ways_within_stacked_limits),
        cmocka_unit_test(a_shrinking_table_keeps_a_selection_until_it_is_empty),
        FIXTURE_TEST(every_page_is_under_the_header),
        FIXTURE_TEST(styles_merge_by_selector),
        FIXTURE_TEST(sizes_and_positions_compose),
        FIXTURE_TEST(the_mouse_picks_what_was_drawn_under_it),
        cmocka_unit_test(a_menus_selection_stays_with_its_item_when_another_comes_above),
        cmocka_unit_test(typing_replaces_or_extends_a_text_by_whole_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
