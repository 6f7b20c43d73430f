import type { Command } from 'commander';

export const ROUTE_FORMATS = 'CSV, GPX, KML, KMZ, GeoJSON, .plan or .waypoints';

export function addMissionCommand(program: Command): void {
  program
    .command('mission')
    .description('Check a route file and draw the route. To drive it, give it to run or sim with --mission.')
    .argument('<file>', ROUTE_FORMATS)
    .option('--rig <rig>', "check it against this rig's fence and limits too")
    .option('--json', 'print the waypoints and the length as JSON')
    .action(async (file: string, flags: { rig?: string; json?: boolean }) =>
      (await import('./mission-preview.js')).showMission(file, flags),
    );
}
