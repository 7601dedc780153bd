// Run in the folder that bindings/check prepares. With an argument, it times a step instead.
#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "parlour.h"

static ParlourFiles *sample(const char *name) {
  ParlourFiles *files = parlour_files_new();
  assert(!parlour_files_add_sample(files, name));
  return files;
}

static void refusals(ParlourFiles *village, ParlourWorld *world) {
  ParlourWorld *other = world;
  ParlourOptions options = {.seed = 1, .without = "gravity", .threads = 2};
  const char *answer;
  assert(parlour_load(NULL, NULL, &other) == PARLOUR_STATUS_ARGUMENT && !other);
  assert(parlour_load(village, NULL, NULL) == PARLOUR_STATUS_ARGUMENT);
  assert(parlour_load(village, &options, &other) == PARLOUR_STATUS_REQUEST && strstr(parlour_error(), "gravity"));
  assert(parlour_restore(village, NULL, (const uint8_t *)"junk", 4, &other) == PARLOUR_STATUS_SAVE);
  assert(parlour_step(NULL, NULL) == PARLOUR_STATUS_ARGUMENT && strstr(parlour_error(), "`world` is null"));
  assert(parlour_say(world, "Hob", "Wren", "\xff", NULL) == PARLOUR_STATUS_ARGUMENT && strstr(parlour_error(), "UTF-8"));
  assert(!parlour_request(world, "{\"command\":\"remove\",\"character\":\"Pip\"}", &answer) && strstr(answer, "\"ok\""));
  assert(parlour_order(world, "Pip", "go to inn", NULL) == PARLOUR_STATUS_REQUEST);
  assert(!parlour_request(world, "{", &answer) && strstr(answer, "\"error\""));
}

static void everyday(ParlourWorld *world) {
  ParlourEvents events;
  const ParlourCharacter *cast;
  const ParlourChoice *choices;
  const ParlourCell *cells;
  const char *text;
  size_t people, count;
  double value;
  assert(!parlour_request(world, "{\"command\":\"place\",\"character\":\"Hob\",\"x\":7,\"y\":3}", &text));
  assert(!parlour_characters(world, &cast, &people) && strcmp(cast[0].id, "Hob") == 0);
  // A result may be an argument of the next call.
  assert(!parlour_set_player(world, cast[0].id, true));
  assert(!parlour_positions(world, &cells, &count) && count == people && cells[0].x == 7 && cells[0].y == 3);
  assert(!parlour_set(world, "liking(Wren, Hob) = 0.25", NULL) && !parlour_fact(world, "liking(Wren, Hob)", &value) && value == 0.25);
  assert(!parlour_say(world, "Hob", "Wren", "Who are you?", &events) && strstr(events.items[events.count - 1].lines[1].text, "Wren"));
  assert(!parlour_raise(world, "stole", "Hob", "Wren", &events) && strcmp(events.items[0].kind, "raised") == 0);
  assert(!parlour_explain(world, events.items[0].id, &text) && strstr(text, "Hob"));
  assert(!parlour_choices(world, "Hob", "Wren", &choices, &count) && count > 0);
  assert(!parlour_perform(world, choices[0].exchange, "Hob", "Wren", &events) && events.count > 0);
}

static void by_handles(ParlourWorld *world) {
  const ParlourBrief *briefs;
  const ParlourCell *cells;
  const char *text;
  int64_t pair[2], liking, quarter, before, now;
  size_t count = 0;
  double value;
  bool holds;
  assert(!parlour_person_handle(world, "Hob", &pair[0]) && !parlour_person_handle(world, "Wren", &pair[1]));
  assert(!parlour_person_id(world, pair[1], &text) && strcmp(text, "Wren") == 0);
  assert(!parlour_set(world, "liking(Wren, Hob) = 0.25", NULL) && !parlour_fact_handle(world, "liking", &liking));
  assert(!parlour_read_fact(world, liking, pair[1], pair[0], &value) && value == 0.25);
  assert(!parlour_prepare(world, "liking(x, y) = 0.25", &quarter));
  assert(!parlour_test(world, quarter, pair[1], pair[0], 0, &holds) && holds);
  assert(parlour_test(world, quarter, pair[1], -1, 0, &holds) == PARLOUR_STATUS_REQUEST && !holds);
  assert(!parlour_request(world, "{\"command\":\"take_space\"}", &text));
  assert(!parlour_move_people(world, pair, (double[]){-900.5, 4, -899, 4}, 2));
  assert(!parlour_positions(world, &cells, &count) && cells[0].x == -901);
  assert(parlour_move_people(world, pair, NULL, 2) == PARLOUR_STATUS_ARGUMENT);
  assert(!parlour_now(world, &before));
  do assert(!parlour_tick(world, &briefs, &count));
  while (count == 0);
  assert(briefs[0].step >= before && briefs[0].kind && !parlour_now(world, &now) && now > before);
}

static double milliseconds(ParlourFiles *files, bool is_brief) {
  struct timespec start, end;
  ParlourWorld *world;
  ParlourEvents events;
  const ParlourBrief *briefs;
  size_t count;
  assert(!parlour_load(files, NULL, &world));
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (int step = 0; step < 1000; step++) assert(!(is_brief ? parlour_tick(world, &briefs, &count) : parlour_step(world, &events)));
  clock_gettime(CLOCK_MONOTONIC, &end);
  parlour_free(world);
  return (end.tv_sec - start.tv_sec) * 1e3 + (end.tv_nsec - start.tv_nsec) / 1e6;
}

int main(int arguments, char **words) {
  static uint8_t saved[1 << 22];
  ParlourFiles *village = sample("village"), *faulty = parlour_files_new();
  ParlourWorld *world, *other;
  const uint8_t *save;
  size_t length;
  uint64_t hash, again;
  FILE *file;
  (void)words;
  assert(!parlour_load(village, NULL, &world));
  if (arguments > 1) {
    printf("%f ", milliseconds(village, false));
    printf("%f\n", milliseconds(village, true));
    return 0;
  }

  assert(!parlour_files_add_folder(faulty, "faulty") && parlour_reload(world, faulty) == PARLOUR_STATUS_INVALID);
  assert(strstr(parlour_error_json(), "\"line\":5"));
  puts(parlour_error());

  for (int step = 0; step < 200; step++) assert(!parlour_step(world, NULL));
  assert(!parlour_hash(world, &hash) && !parlour_save(world, &save, &length));
  assert((file = fopen("own.save", "wb")) && fwrite(save, 1, length, file) == length && !fclose(file));
  assert((file = fopen("native.save", "rb")) && (length = fread(saved, 1, sizeof saved, file)) && !fclose(file));
  assert(!parlour_restore(village, NULL, saved, length, &other) && !parlour_hash(other, &again));
  printf("%016" PRIx64 "\n", again);
  parlour_free(other);

  assert(!parlour_fork(world, &other));
  everyday(other);
  by_handles(other);
  refusals(village, other);
  assert(!parlour_hash(world, &again) && again == hash);
  parlour_free(other);
  parlour_free(world);
  parlour_files_free(village);
  parlour_files_free(faulty);
  return 0;
}
