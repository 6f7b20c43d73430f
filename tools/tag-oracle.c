// Runs libapriltag on pictures, as the reference for twinhelm's own tag detector.
//
//   tag-oracle [DECIMATE]      the default is the library's own
//
// Each picture on stdin is a line "WIDTH HEIGHT" and then that many grey bytes. For each it prints one line of JSON:
// the CPU time of the detection, and each tag's id and corners, clockwise from the printed top left.
#include <apriltag/apriltag.h>
#include <apriltag/tag36h11.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double cpu_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

int main(int argc, char **argv) {
  apriltag_detector_t *detector = apriltag_detector_create();
  apriltag_detector_add_family(detector, tag36h11_create());
  if (argc > 1) detector->quad_decimate = atof(argv[1]);

  int width, height;
  while (scanf("%d %d", &width, &height) == 2 && getchar() == '\n') {
    image_u8_t picture = {.width = width, .height = height, .stride = width, .buf = malloc(width * height)};
    if (fread(picture.buf, width * height, 1, stdin) != 1) return 1;
    double start_ms = cpu_ms();
    zarray_t *tags = apriltag_detector_detect(detector, &picture);
    printf("{\"cpuMs\":%f,\"tags\":[", cpu_ms() - start_ms);
    for (int index = 0; index < zarray_size(tags); index++) {
      apriltag_detection_t *tag;
      zarray_get(tags, index, &tag);
      printf("%s{\"id\":%d,\"corners\":[", index ? "," : "", tag->id);
      for (int corner = 3; corner >= 0; corner--) {
        printf("{\"xPx\":%f,\"yPx\":%f}%s", tag->p[corner][0], tag->p[corner][1], corner ? "," : "]}");
      }
    }
    puts("]}");
    apriltag_detections_destroy(tags);
    free(picture.buf);
  }
  return 0;
}
