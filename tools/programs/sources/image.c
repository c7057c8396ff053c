// Encodes a picture in four formats and decodes it again: callbacks, variadic functions, tables and byte buffers.
#define STBI_NO_SIMD
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include "checksum.h"
#include "rounds.h"

enum { WIDTH = 61, HEIGHT = 47, CHANNELS = 3 };

struct file {
  int size;
  unsigned char bytes[1 << 16];
};

static void append(void *context, void *bytes, int count) {
  struct file *file = context;
  memcpy(file->bytes + file->size, bytes, count);
  file->size += count;
}

static void decode(const char *format, struct file *file) {
  int width, height, channels;
  unsigned char *pixels = stbi_load_from_memory(file->bytes, file->size, &width, &height, &channels, CHANNELS);
  if (!pixels) exit(1);
  printf("%s: %d bytes %08x, %dx%d %08x\n", format, file->size, checksum(file->bytes, file->size), width, height,
         checksum(pixels, width * height * CHANNELS));
  stbi_image_free(pixels);
  file->size = 0;
}

int main(int argc, char **argv) {
  static struct file file;
  static unsigned char pixels[WIDTH * HEIGHT * CHANNELS];
  for (size_t i = 0; i < sizeof pixels; i++) pixels[i] = (unsigned char)(i / 5 ^ i % 183);

  for (int round = rounds_of(argc, argv); round > 0; round--) {
    stbi_write_png_to_func(append, &file, WIDTH, HEIGHT, CHANNELS, pixels, 0);
    decode("png", &file);
    stbi_write_bmp_to_func(append, &file, WIDTH, HEIGHT, CHANNELS, pixels);
    decode("bmp", &file);
    stbi_write_tga_to_func(append, &file, WIDTH, HEIGHT, CHANNELS, pixels);
    decode("tga", &file);
    stbi_write_jpg_to_func(append, &file, WIDTH, HEIGHT, CHANNELS, pixels, 80);
    decode("jpg", &file);
  }
  return 0;
}
