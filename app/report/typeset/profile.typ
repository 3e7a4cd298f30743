// Draws the approach profiles that profile_layout.py lays out. Positions are fractions of the plot's size.
#import "parts.typ": data, line-colour, muted, tones

#let plot(profile) = pad(left: 24pt, right: 4pt, top: 4pt, bottom: 20pt, layout(size => {
  let (width, height) = (size.width, 92pt)
  let trace(points, stroke) = {
    let (first, ..rest) = points.map(((x, y)) => (x * width, y * height))
    place(curve(stroke: stroke, curve.move(first), ..rest.map(curve.line)))
  }
  let label(x, y, alignment, body) = place(dx: x, dy: y, box(width: 20pt, align(alignment, text(6.5pt, muted(body)))))
  box(width: width, height: height, {
    for (x, tick) in profile.x_ticks {
      trace(((x, 0), (x, 1)), 0.4pt + line-colour)
      label(x * width - 10pt, height + 4pt, center, tick)
    }
    for (y, tick) in profile.y_ticks {
      trace(((0, y), (1, y)), 0.4pt + line-colour)
      label(-23pt, y * height - 2.5pt, right, tick)
    }
    trace(profile.ideal, (paint: tones.good, thickness: 0.7pt, dash: "dashed"))
    for points in profile.lines { trace(points, (paint: tones.series-1, thickness: 1.1pt, join: "round")) }
    for (x, y) in profile.gates {
      place(dx: x * width - 2pt, dy: y * height - 2pt, circle(radius: 2pt, fill: white, stroke: 0.8pt + tones.series-1))
    }
    place(center, dy: height + 13pt, text(6.5pt, muted(profile.axis)))
  })
}))

#let profiles() = if data.profiles != () {
  heading(level: 2)[Approaches]
  block(sticky: true, text(7pt, muted[Height above the runway in feet. The dashed line is a 3° path, and the circles are the gates.]))
  let columns = if data.profiles.len() == 1 { (1fr,) } else { (1fr, 1fr) }
  grid(columns: columns, column-gutter: 16pt, row-gutter: 12pt, ..data.profiles.map(profile => block(breakable: false, {
    text(weight: "semibold", profile.title) + h(6pt) + muted(profile.time)
    plot(profile)
    text(7.5pt, profile.summary)
  })))
}
