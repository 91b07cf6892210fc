#include "table.h"

#include "text.h"

#include <stdlib.h>
#include <string.h>

enum {
    GAP = 2
};

void cli_table_add(cli_table *table, cli_style style, const char *text) {
    if (table->count == table->capacity) {
        table->capacity = table->capacity * 2 + table->columns;
        table->cells = cli_resize(table->cells, table->capacity, sizeof *table->cells);
    }
    table->cells[table->count++] = (cli_cell){cli_format("%s", text ? text : "-"), style};
}

/* The width of each column, for free(). */
static size_t *measure(const cli_table *table) {
    size_t *widths = cli_resize(NULL, table->columns, sizeof *widths);
    for (size_t column = 0; column < table->columns; column++) {
        widths[column] = 0;
        for (size_t i = column; i < table->count; i += table->columns) {
            size_t width = cli_width(table->cells[i].text);
            if (width > widths[column])
                widths[column] = width;
        }
    }
    return widths;
}

void cli_table_print(cli_table *table, const cli_terminal *out) {
    size_t *widths = measure(table);
    size_t total = table->indent;
    for (size_t column = 0; column < table->columns; column++)
        total += widths[column] + (column ? GAP : 0);

    for (size_t row = 0; row < table->count; row += table->columns) {
        size_t padding = table->indent;
        for (size_t column = 0; column < table->columns && row + column < table->count; column++) {
            cli_cell *cell = &table->cells[row + column];
            if (total > out->width && column > 0 && column + 1 == table->columns) {
                fputc('\n', out->stream);
                padding = table->indent + GAP;
            }
            if (*cell->text) {
                cli_pad(out, padding);
                padding = 0;
            }
            padding += widths[column] + GAP - cli_put(out, cell->style, cell->text);
            free(cell->text);
        }
        fputc('\n', out->stream);
    }
    free(widths);
    free(table->cells);
    *table = (cli_table){.columns = table->columns, .indent = table->indent};
}
