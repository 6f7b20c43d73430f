// Drivers may use control's types but not its code, so these two stand here as well.
export const RAD_PER_DEG = Math.PI / 180;
export const MPS2_PER_G = 9.80665;
