use answers.xlsx
list
