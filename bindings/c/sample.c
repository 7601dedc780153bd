#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "parlour.h"

int main(void) {
  ParlourFiles *files = parlour_files_new();
  ParlourWorld *world = NULL;
  uint64_t hash = 0;
  ParlourStatus status = parlour_files_add_sample(files, "village");
  if (!status) status = parlour_load(files, NULL, &world);
  parlour_files_free(files);

  for (int step = 0; step < 200 && !status; step++) {
    ParlourEvents events;
    status = parlour_step(world, &events);
    for (size_t at = 0; at < events.count; at++) {
      if (strcmp(events.items[at].kind, "story") == 0) puts(events.items[at].text);
    }
  }

  if (!status) status = parlour_hash(world, &hash);
  if (status) fprintf(stderr, "%s\n", parlour_error());
  else printf("%016" PRIx64 "\n", hash);
  parlour_free(world);
  return status != PARLOUR_STATUS_OK;
}
