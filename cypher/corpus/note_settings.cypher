// Notes that documents were written, and that not all share one set of settings if theirs is new.
MATCH (project:Kgbuild)
SET project.dirty = true, project.settings = CASE project.settings WHEN $settings THEN $settings END
