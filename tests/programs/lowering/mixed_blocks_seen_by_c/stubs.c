#include <caml/mlvalues.h>

double reading_total(value reading) {
    value sample = Field(reading, 0);
    intnat whole = Field(reading, 1) + Long_val(Field(sample, 1)) + Field(sample, 3);
    return (double)whole + Double_field(sample, 2);
}
