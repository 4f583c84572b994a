-- Fits TabDat's tables and charts to the page, and keeps their text whole.

local for_word = require("word")

local USUAL_CHART_WIDTH = 640

-- A paper's table holds its title and its notes. Here they become paragraphs around it, as those of other tables are.
local function unpack_table(grid)
  local title, notes = pandoc.utils.blocks_to_inlines(grid.caption.long), pandoc.List()
  local last = grid.foot.rows[#grid.foot.rows]
  if last and last.cells[1].classes:includes("tabdat-notes") then
    notes = grid.foot.rows:remove().cells[1].contents
  end
  grid.caption = {}
  return pandoc.List(#title > 0 and { pandoc.Para({ pandoc.Strong(title) }), grid } or { grid }) .. notes
end

-- Of HTML, Quarto carries only the table itself into other formats, and drops its title and its notes.
local function read_whole(html)
  html = html:gsub("\n", "</div><div>"):gsub(">( +)", function(indent) return ">" .. ("\u{a0}"):rep(#indent) end)
  return pandoc.read(html, "html").blocks:walk({
    Div = function(div)
      local is_title = (div.attributes.style or ""):find("font%-weight:600")
      return div.content:walk({ Plain = function(line) return pandoc.Para(is_title and { pandoc.Strong(line.content) } or line.content) end })
    end,
  }):walk({ Table = unpack_table })
end

-- Our tables are laid out for nbconvert's page, which is wider than Quarto's. Those that are set in a box fit themselves.
local function shrink_to_line(latex)
  local shrunk = "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%0}"
  return latex:find("\\tabdatBox") and latex or (latex:gsub("\\begin{tabular}.-\\bottomrule%s*\\end{tabular}", shrunk))
end

local function mend_raw(raw)
  if raw.format == "tex" then
    return pandoc.RawBlock("tex", shrink_to_line(raw.text))
  elseif raw.text:find('^<div class="tabdat') and not quarto.doc.is_format("html") then
    local blocks = read_whole(raw.text)
    return quarto.doc.is_format("docx") and for_word(blocks) or blocks
  end
end

-- With its height given, a chart would be squeezed by a narrow column, or run off the page.
local function fit_chart(image, is_in_layout)
  local width = tonumber(image.attributes.width)
  image.attributes.height = nil
  if is_in_layout then
    image.attributes.width = nil
  elseif width and quarto.doc.is_format("latex") then
    image.attributes.width = math.min(100, 100 * width // USUAL_CHART_WIDTH) .. "%"
  end
  return image
end

-- Quarto would obey a shortcode in the data, and would print the codes that make parts of an error bold.
local function keep_as_text(code)
  code.attributes.shortcodes, code.text = "false", (code.text:gsub("\27%[[%d;]*m", ""))
  return code
end

function Meta()
  if quarto.doc.is_format("html") then
    quarto.doc.include_text("in-header", "<style>.quarto-float-tbl .tabdat{width:fit-content;max-width:100%;margin:auto;text-align:left}</style>")
  elseif quarto.doc.is_format("latex") then
    quarto.doc.use_latex_package("graphicx")
  end
end

function Div(cell)
  if not cell.classes:includes("cell") then
    return nil
  end
  local is_in_layout = cell.attributes["layout-ncol"] or cell.attributes["layout-nrow"] or cell.attributes.layout
  return cell:walk({
    Div = function(output)
      if output.classes:includes("cell-output") then
        -- Quarto would add stripes and rules to our own.
        output.attributes["html-table-processing"] = "none"
        return output:walk({
          RawBlock = mend_raw,
          CodeBlock = keep_as_text,
          Image = function(image) return fit_chart(image, is_in_layout) end,
        })
      end
    end,
  })
end
