import { UserError } from '../errors.js';
import { ADAPTER_USB_IDS, BOARD_PROFILES } from '../hardware/profiles.js';

export const UNIT_NAME = 'twinhelm.service';
// ModemManager's own rules start at 77 and read what this one sets.
export const RULES_NAME = '70-twinhelm.rules';

/** systemd ends a line at a control character, and skips one that is not clean UTF-8. */
function checkFits(text: string): void {
  if (!/[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]/u.test(text)) return;
  throw new UserError(
    `${JSON.stringify(text)} has a control character, which is not allowed in a systemd unit. Rename it.`,
  );
}

/** This setting takes no quotes or escapes. A last backslash would join the next line on, and a last space be lost. */
function folderSetting(path: string): string {
  checkFits(path);
  return path.replaceAll('%', '%%').replace(/[\\ ]$/, '$&/');
}

/** One word of a command line. systemd expands % and $ even inside quotes. */
function quote(word: string, isProgram: boolean): string {
  checkFits(word);
  if (isProgram && /["'\\]/.test(word)) {
    throw new UserError(
      `systemd will not run ${word}, whose path has a quote or a backslash. Install Node in another folder.`,
    );
  }
  const escaped = word.replace(/["\\]/g, '\\$&').replace(isProgram ? /%/g : /[%$]/g, '$&$&');
  return /^[\w./=:-]+$/.test(word) ? word : `"${escaped}"`;
}

/** A unit that runs the command as an ordinary user. Every path in the command must be absolute. */
export function serviceUnit(user: string, command: readonly string[], workingDir: string): string {
  if (user === 'root' || user === '0') {
    throw new UserError('The service must not run as root. Name an ordinary user with --user.');
  }
  if (!/^[a-z_][\w.-]{0,30}$/i.test(user)) {
    throw new UserError(`${JSON.stringify(user)} is not a user's name. Name an ordinary user with --user.`);
  }
  const line = command.map((word, index) => quote(word, index === 0)).join(' ');
  return `# Made by \`twinhelm service\`. The craft starts disarmed.
# It waits by itself for a board, sensor, gamepad or radio that is not there yet, so it depends on no device.
[Unit]
Description=twinhelm craft controller
StartLimitIntervalSec=0

[Service]
User=${user}
SupplementaryGroups=dialout input video
WorkingDirectory=-${folderSetting(workingDir)}
ExecStart=${line}
# Logs go to /var/lib/twinhelm/logs.
StateDirectory=twinhelm
Environment=XDG_STATE_HOME=/var/lib
Restart=on-failure
RestartSec=2
# Exit status 2 means a mistake in the rig file or a flag, which a restart will not fix.
RestartPreventExitStatus=2
# SIGTERM goes to the controller alone, which stops the thrusters and then lets its recorder finish.
KillMode=mixed
TimeoutStopSec=10
Nice=-10
NoNewPrivileges=yes

[Install]
WantedBy=multi-user.target
`;
}

export function udevRules(): string {
  const ids = new Set([...Object.values(BOARD_PROFILES).flatMap(({ usbIds }) => usbIds), ...ADAPTER_USB_IDS]);
  const boards = [...ids].map((id) => {
    const match = `SUBSYSTEM=="tty", ATTRS{idVendor}=="${id.slice(0, 4)}", ATTRS{idProduct}=="${id.slice(5)}"`;
    return `${match}, GROUP="dialout", MODE="0660", ENV{ID_MM_DEVICE_IGNORE}="1"`;
  });
  return `# Made by \`twinhelm service\`.
# Arduinos and the adapters of their clones belong to dialout, and ModemManager must not probe them.
${boards.join('\n')}

# An FTDI adapter holds short data back for 16 ms unless it is told otherwise.
ACTION=="add", SUBSYSTEM=="usb-serial", DRIVER=="ftdi_sio", ATTR{latency_timer}="1"

SUBSYSTEM=="input", KERNEL=="js[0-9]*", GROUP="input"
`;
}
