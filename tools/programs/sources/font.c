// Rasterises glyphs: floating point, linked lists, and structs passed and returned by value.
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>
#include <stdio.h>

#include "checksum.h"
#include "rounds.h"

int main(int argc, char **argv) {
  static unsigned char bytes[1 << 21];
  FILE *file = fopen("/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf", "rb");
  stbtt_fontinfo font;
  if (!file || !fread(bytes, 1, sizeof bytes, file) || !stbtt_InitFont(&font, bytes, 0)) {
    fputs("cannot read the font: install fonts-dejavu-core\n", stderr);
    return 1;
  }

  float scale = stbtt_ScaleForPixelHeight(&font, 40);
  for (int letter = '!'; letter <= '~'; letter++) {
    int width, height, advance;
    unsigned char *bitmap = stbtt_GetCodepointBitmap(&font, 0, scale, letter, &width, &height, NULL, NULL);
    stbtt_GetCodepointHMetrics(&font, letter, &advance, NULL);
    printf("%c %dx%d %08x advance %d kern %d\n", letter, width, height, checksum(bitmap, width * height), advance,
           stbtt_GetCodepointKernAdvance(&font, 'A', letter));
    stbtt_FreeBitmap(bitmap, NULL);
  }

  unsigned sum = 0;
  for (int round = rounds_of(argc, argv); round > 0; round--) {
    scale = stbtt_ScaleForPixelHeight(&font, 16 + round % 40);
    for (int letter = '!'; letter <= '~'; letter++) {
      int width, height;
      unsigned char *bitmap = stbtt_GetCodepointBitmap(&font, 0, scale, letter, &width, &height, NULL, NULL);
      sum += checksum(bitmap, width * height);
      stbtt_FreeBitmap(bitmap, NULL);
    }
  }
  printf("other sizes %08x\n", sum);
  return 0;
}
