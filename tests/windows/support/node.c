/* Stands in for Node. It writes its arguments and one variable to "told", and prints a reply. */
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
  FILE *told = fopen("told", "wb");
  for (int i = 1; i < count; i++) fprintf(told, "%s%c", words[i], 0);
  fputs(getenv("OTHER_KEY") ? getenv("OTHER_KEY") : "no key", told);
  fclose(told);
  puts("Heard.");
  return 0;
}
