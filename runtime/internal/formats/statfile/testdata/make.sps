* Writes the SPSS samples with GNU PSPP, which shares no code with ReadStat: pspp make.sps.
SET LOCALE='UTF-8'.
DATA LIST LIST (";") /id (F4.0) q (F2.0) score (F4.1) sex (A1) town (A20) born (SDATE10) seen (YMDHMS23.3)
  woke (TIME8) took (TIME10) month (MOYR8) w (F4.2).
BEGIN DATA
1;1;1.5;F;Zürich;1600/02/29;2024-03-01 12:30:45.123;06:30:00;26:30:00;FEB 2024;0.5
2;-9;2;M;;9999/12/31;.;23:59:59;-0:15:00;.;1.5
3;-8;99.9;X;Bern;.;1959-12-31 23:59:59;.;.;DEC 1969;1
4;99;.;;Rome;1970/01/01;.;00:00:00;1:00:00;.;1
END DATA.
VARIABLE LABELS q 'Do you agree?'.
VALUE LABELS q 1 'Yes' 2 'No' -9 'Refused' /score 1.5 'Middling' 2 'Good' /sex 'F' 'Female' 'M' 'Male' 'X' 'Not stated'.
MISSING VALUES q (LO THRU -1, 99) score (99.9) sex ('X').
WEIGHT BY w.
SAVE OUTFILE='survey.sav'.
SAVE OUTFILE='survey.zsav' /ZCOMPRESSED.
SAVE OUTFILE='uncompressed.sav' /UNCOMPRESSED.
FORMATS seen (DATETIME24.3).
EXPORT OUTFILE='survey.por'.
STRING story (A700).
COMPUTE story = CONCAT(RPAD('', 600, 'x'), RTRIM(town)).
SAVE OUTFILE='long_text.sav' /KEEP=story id.
SELECT IF id > 9.
SAVE OUTFILE='no_rows.sav' /KEEP=q town born.

NEW FILE.
SET LOCALE='windows-1251'.
DATA LIST LIST /town (A8).
BEGIN DATA
Омск
END DATA.
VARIABLE LABELS town 'Город'.
SAVE OUTFILE='cyrillic.sav'.
