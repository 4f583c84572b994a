// Writes the SAS samples with ReadStat, the only free writer of catalogues: cc make_sas.c -lreadstat -o /tmp/make && /tmp/make
#include <math.h>
#include <readstat.h>
#include <stdio.h>
#include <string.h>

static ssize_t put(const void *data, size_t size, void *file) { return fwrite(data, 1, size, file); }

static readstat_writer_t *new_writer(void) {
    readstat_writer_t *writer = readstat_writer_init();
    readstat_set_data_writer(writer, put);
    readstat_writer_set_file_timestamp(writer, 1704067200);
    return writer;
}

// ReadStat stores a code's negative, which is what SAS does only for positive codes. This undoes that.
static double stored_as(uint64_t bits) {
    double x;
    memcpy(&x, &bits, sizeof x);
    return -x;
}

// One format each, since ReadStat writes a wrong pointer to a second. With no yes it is that of sex.
static void catalog(const char *path, const char *yes) {
    FILE *file = fopen(path, "wb");
    readstat_writer_t *writer = new_writer();
    if (yes) {
        readstat_label_set_t *set = readstat_add_label_set(writer, READSTAT_TYPE_DOUBLE, "YESNO");
        readstat_label_double_value(set, 1, yes);
        readstat_label_double_value(set, stored_as(~0xbff0000000000000), "Minus one");
        readstat_label_double_value(set, stored_as(0x02ffffffffff), "Refused"); // .A
    } else {
        readstat_label_string_value(readstat_add_label_set(writer, READSTAT_TYPE_STRING, "$SEX"), "F", "Female");
    }
    readstat_begin_writing_sas7bcat(writer, file);
    readstat_end_writing(writer);
    fclose(file);
}

static void data(const char *path, int transport) {
    const char *names[] = {"q", "day", "seen", "woke", "sex"}, *formats[] = {"YESNO", "YYMMDD10", "DATETIME22.3", "TIME8", "$SEX"};
    const double numbers[4][4] = {{1, -1, -0.5, 23400}, {NAN, 2936547, 2024915445.123, 0}, {NAN, NAN, NAN, NAN}, {NAN, 3653, 0, 86399}};
    const char tags[4][4] = {{0}, {'A'}, {'_', 'Z'}, {0}}, *texts[] = {"F", "", "é", "M"};
    FILE *file = fopen(path, "wb");
    readstat_writer_t *writer = new_writer();
    readstat_variable_t *variables[5];
    for (int i = 0; i < 5; i++) {
        variables[i] = readstat_add_variable(writer, names[i], i < 4 ? READSTAT_TYPE_DOUBLE : READSTAT_TYPE_STRING, i < 4 ? 8 : 3);
        readstat_variable_set_format(variables[i], formats[i]);
    }
    readstat_variable_set_label(variables[0], "Do you agree?");
    readstat_writer_set_table_name(writer, "VISITS");
    if (transport) {
        readstat_writer_set_file_format_version(writer, transport);
        readstat_begin_writing_xport(writer, file, 4);
    } else {
        readstat_begin_writing_sas7bdat(writer, file, 4);
    }
    for (int row = 0; row < 4; row++) {
        readstat_begin_row(writer);
        for (int i = 0; i < 4; i++) {
            if (tags[row][i]) readstat_insert_tagged_missing_value(writer, variables[i], tags[row][i]);
            else if (isnan(numbers[row][i])) readstat_insert_missing_value(writer, variables[i]);
            else readstat_insert_double_value(writer, variables[i], numbers[row][i]);
        }
        readstat_insert_string_value(writer, variables[4], texts[row]);
        readstat_end_row(writer);
    }
    readstat_end_writing(writer);
    fclose(file);
}

int main(void) {
    catalog("yes.sas7bcat", "Yes");
    catalog("aye.sas7bcat", "Aye");
    catalog("sex.sas7bcat", NULL);
    data("visits.sas7bdat", 0);
    data("visits5.xpt", 5);
    data("visits8.xpt", 8);
}
