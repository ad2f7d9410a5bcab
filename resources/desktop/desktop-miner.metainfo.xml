<?xml version="1.0" encoding="UTF-8"?>
<!-- $mark -->
<component type="desktop-application">
  <id>local.desktop_miner.DesktopMiner</id>
  <name>Desktop Miner</name>
  <summary>Find, file and understand your documents, offline</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Desktop Miner indexes your files where they are, and finds them again by any word in them: documents,
      spreadsheets, mail, archives and scans. Nothing leaves your computer.
    </p>
    <p>
      It also groups a pile of files by subject, suggests a folder for each new one, finds duplicates, and
      sums up long documents. Every move can be undone.
    </p>
  </description>
  <launchable type="desktop-id">desktop-miner.desktop</launchable>
  <provides>
    <binary>desktop-miner</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
