-- Writes a table for Word, with a journal's rules. Left to Quarto, one with a caption has every cell
-- centred, and columns so narrow that numbers and names break.

-- Lengths are in twentieths of a point.
local PAGE, LETTER, PADDING = 8800, 105, 300
local MOST_LETTERS, MOST_ROWS_TOGETHER = 30, 30
local ALIGNMENTS = { AlignRight = "right", AlignCenter = "center" }

local function rule(side, eighths)
  return ('<w:%s w:val="single" w:sz="%d" w:color="auto"/>'):format(side, eighths)
end

local function paragraph(text, alignment, is_bold, keeps_with_next)
  local escaped = text:gsub("[&<>]", { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" })
  return ('<w:p><w:pPr>%s<w:spacing w:before="30" w:after="30"/><w:jc w:val="%s"/><w:rPr><w:sz w:val="18"/></w:rPr></w:pPr>'
    .. '<w:r><w:rPr>%s<w:sz w:val="18"/></w:rPr><w:t xml:space="preserve">%s</w:t></w:r></w:p>')
    :format(keeps_with_next and "<w:keepNext/>" or "", alignment, is_bold and "<w:b/>" or "", escaped)
end

local function text_of(cell)
  return pandoc.utils.stringify(cell.contents)
end

local function widths_of(rows, columns)
  local widths, total = pandoc.List(), 0
  for column = 1, columns do
    widths[column] = PADDING
  end
  for _, row in ipairs(rows) do
    local first = 1
    for _, cell in ipairs(row.cells) do
      local share = (math.min(pandoc.text.len(text_of(cell)), MOST_LETTERS) * LETTER + PADDING) // cell.col_span
      for column = first, first + cell.col_span - 1 do
        widths[column] = math.max(widths[column], share)
      end
      first = first + cell.col_span
    end
  end
  for _, width in ipairs(widths) do
    total = total + width
  end
  return widths:map(function(width) return width * math.min(PAGE, total) // total end)
end

local function row_xml(row, is_head, rule_above, is_short)
  local cells = row.cells:map(function(cell)
    local text = text_of(cell)
    local rules = (rule_above and rule("top", 4) or "") .. (is_head and text ~= "" and rule("bottom", 4) or "")
    return ('<w:tc><w:tcPr><w:gridSpan w:val="%d"/><w:tcBorders>%s</w:tcBorders></w:tcPr>%s</w:tc>')
      :format(cell.col_span, rules, paragraph(text, ALIGNMENTS[cell.alignment] or "left", is_head, is_head or is_short))
  end)
  return "<w:tr><w:trPr><w:cantSplit/>" .. (is_head and "<w:tblHeader/>" or "") .. "</w:trPr>" .. table.concat(cells) .. "</w:tr>"
end

local function table_xml(grid)
  local head = grid.head.rows
  local rows = head .. (grid.bodies[1] and grid.bodies[1].body or pandoc.List()) .. grid.foot.rows
  local columns = widths_of(rows, #grid.colspecs):map(function(width) return ('<w:gridCol w:w="%d"/>'):format(width) end)
  local lines = rows:map(function(row, i)
    return row_xml(row, i <= #head, i == #head + 1 or i == #rows - #grid.foot.rows + 1, #rows <= MOST_ROWS_TOGETHER)
  end)
  return ('<w:tbl><w:tblPr><w:tblW w:w="0" w:type="auto"/><w:tblBorders>%s</w:tblBorders><w:tblLayout w:type="fixed"/>'
    .. '<w:tblCellMar><w:left w:w="60" w:type="dxa"/><w:right w:w="60" w:type="dxa"/></w:tblCellMar></w:tblPr><w:tblGrid>%s</w:tblGrid>%s</w:tbl>')
    :format(rule("top", 8) .. rule("bottom", 8), table.concat(columns), table.concat(lines))
end

-- Takes the blocks of one output: a title, a table, and a paragraph for each note.
return function(blocks)
  local parts = blocks:map(function(block)
    if block.t == "Table" then
      return table_xml(block)
    end
    local is_title = block.content[1] and block.content[1].t == "Strong"
    return paragraph(pandoc.utils.stringify(block), "left", is_title, is_title)
  end)
  -- Word joins tables that have no paragraph between them.
  return pandoc.RawBlock("openxml", table.concat(parts) .. paragraph("", "left"))
end
